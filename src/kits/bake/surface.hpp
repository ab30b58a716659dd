#pragma once

#include "bake/opacity.hpp"

#include <string>

namespace lacquer::bake {

/// One primitive, as one node places it. Every surface casts, and those with `mapUvs` receive too.
struct Surface {
    std::string name; ///< Of its mesh, as messages give it.
    std::size_t node = 0;
    std::size_t primitive = 0;
    std::vector<glm::uvec3> triangles{}; ///< Anticlockwise from the front.
    std::vector<glm::vec3> positions{};  ///< In the world, from a point near the receivers.
    std::vector<glm::vec3> normals{};    ///< Of unit length, or zero where the faces are flat. Only receivers have any.
    std::vector<glm::vec2> mapUvs{};     ///< The second UV set, from the top left.
    Opacity opacity{};
    bool doubleSided = false;

    [[nodiscard]] bool receives() const { return !mapUvs.empty(); }
};

} // namespace lacquer::bake
