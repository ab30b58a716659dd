#pragma once

#include <gltf/material.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <memory>
#include <vector>

namespace lacquer::bake {

/// The alpha channel of a picture, bottom row first.
struct AlphaPicture {
    static constexpr float opaque = 65535;

    Extent size{};
    std::vector<std::uint16_t> texels{};
};

using gltf::AlphaMode;

/// A value at each corner of each triangle. They are not shared through indices, as a ray would wait for memory twice.
template <class Value>
using Corners = std::vector<std::array<Value, 3>>;

/// How much light a surface stops, by glTF's rules for alpha.
struct Opacity {
    AlphaMode mode = AlphaMode::Opaque;
    float factor = 1;
    float cutoff = 0.5F;
    Corners<float> vertexAlphas{}; ///< Empty if there are none.
    std::shared_ptr<const AlphaPicture> picture{};
    Sampling sampling{Filter::Linear, Wrap::Repeat, Wrap::Repeat};
    Corners<glm::vec2> uvs{}; ///< In the picture, if there is one.

    /// From 0 to 1, at the point of a triangle that has these weights of its corners. The picture is filtered as a
    /// renderer magnifies it, so a shadow's edge is the one that is seen from close by.
    [[nodiscard]] float at(std::size_t triangle, const glm::vec3& weights) const;
};

} // namespace lacquer::bake
