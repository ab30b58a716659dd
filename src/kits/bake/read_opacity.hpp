#pragma once

#include "bake/opacity.hpp"

#include <map>

namespace lacquer::bake {

/// Reads what a primitive's material says of alpha, and decodes each picture once. Any call throws Error.
class OpacityReader {
public:
    explicit OpacityReader(const gltf::Document& document) : document_(document) {}

    [[nodiscard]] Opacity read(const gltf::Entry& primitive, std::size_t vertexCount,
                               std::span<const glm::uvec3> triangles);

private:
    std::shared_ptr<const AlphaPicture> picture(std::size_t image);

    const gltf::Document& document_;
    std::map<std::size_t, std::shared_ptr<const AlphaPicture>> pictures_; ///< By image.
};

} // namespace lacquer::bake
