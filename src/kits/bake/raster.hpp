#pragma once

// Triangles in the plane of a map.

#include "bake/surface.hpp"

#include <array>

namespace lacquer::bake {

using Outline = std::array<glm::dvec2, 3>;

/// A triangle of the second UV set, in the texels of a map of that size.
[[nodiscard]] Outline outlineOf(const Surface& surface, std::size_t triangle, int size);
/// Its sign gives the winding.
[[nodiscard]] double signedArea(const Outline& outline);

/// The texels of one row from `first` to `last`, both included.
struct Span {
    int row;
    int first;
    int last;
};

/// Sets `spans` to every texel that the triangle covers any part of.
void findSpans(const Outline& outline, int size, std::vector<Span>& spans);

/// A convex polygon, which is what a square leaves of a triangle.
struct Polygon {
    std::array<glm::dvec2, 12> corners{}; ///< Seven at most, but for rounding.
    std::size_t count = 0;
};
[[nodiscard]] Polygon clipToTexel(const Outline& outline, const glm::ivec2& texel);

struct Overlap {
    double area = 0;     ///< That is covered more than once, as a share of the map.
    glm::dvec2 where{0}; ///< The UV of one such point.
};
/// Measured along scan lines, a few for each triangle's height.
[[nodiscard]] Overlap measureOverlap(const Surface& surface);

} // namespace lacquer::bake
