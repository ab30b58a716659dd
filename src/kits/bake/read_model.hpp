#pragma once

#include "bake/surface.hpp"

#include <gltf/document.hpp>
#include <lacquer/diagnostic.hpp>

namespace lacquer::bake {

/// A glTF file's default scene, at rest.
struct Model {
    std::vector<Surface> surfaces{};
    double diagonal = 0;              ///< Of the box round everything.
    std::optional<glm::vec3> toSun{}; ///< From its first directional light.
    Diagnostics warnings{};
};

/// Throws Error.
[[nodiscard]] Model readModel(const gltf::Document& document);

} // namespace lacquer::bake
