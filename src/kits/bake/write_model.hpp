#pragma once

#include <gltf/document.hpp>
#include <lacquer/bake.hpp>

#include <span>

namespace lacquer::bake {

/// A copy of the file, with the maps as its receivers' occlusion textures. A mesh or a material is copied only where
/// its users now differ. The maps of an earlier bake are replaced.
[[nodiscard]] gltf::Document withMaps(const gltf::Document& source, std::span<const Receiver> receivers,
                                      std::span<const Image> maps, const glm::vec3& toSun);

/// For each receiving material whose occlusion texture is its author's, and will be replaced.
[[nodiscard]] Diagnostics replacementWarnings(const gltf::Document& source, std::span<const Receiver> receivers);

} // namespace lacquer::bake
