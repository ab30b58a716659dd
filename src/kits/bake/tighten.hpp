#pragma once

// The least-squares problem that closes seams, apart from the maps that it comes from.

#include <glm/vec2.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace lacquer::bake {

/// A texel of some mip level, which is the average of the map's texels in it. Its `own` texels are those that may
/// change, and lie in no finer cell.
struct Cell {
    glm::vec2 value{0}; ///< Before any change.
    float texels = 0;
    float own = 0;
    glm::vec2 ownMean{0};
    float stiffness = 0;                   ///< What a change of its value costs, squared.
    std::optional<std::uint32_t> parent{}; ///< The next coarser cell that holds it, which comes after it.
    glm::vec2 shift{0};                    ///< The answer: how much `ownMean` changes. That stays from 0 to 1.
};

/// A point of a seam, at one mip level. The weighted sum of its cells is the gap between its two sides.
struct Stitch {
    struct Tap {
        std::uint32_t cell = 0;
        float weight = 0;
    };
    std::array<Tap, 8> taps{};
    float strength = 1; ///< What its gap costs, squared.
};

/// Finds the shifts that cost least.
void tighten(std::span<Cell> cells, std::span<const Stitch> stitches);

} // namespace lacquer::bake
