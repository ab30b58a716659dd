#pragma once

#include "bake/atlas.hpp"

#include <array>

namespace lacquer::bake {

/// An edge where the surface runs on smoothly, but its layout is cut.
struct Seam {
    struct Side {
        std::size_t sheet = 0;
        glm::vec2 from{0}; ///< As UVs. Both sides start at the same end of the edge.
        glm::vec2 to{0};
    };
    std::array<Side, 2> sides{};
};

/// Within a mesh, and between meshes whose vertices meet. A crease is no seam, since its sides are lit apart.
[[nodiscard]] std::vector<Seam> findSeams(std::span<const Surface> surfaces, std::span<const Sheet> sheets);

} // namespace lacquer::bake
