#pragma once

#include "scene/world.hpp"

#include <numbers>

namespace lacquer::scene {

inline constexpr double fullTurn = 2 * std::numbers::pi;

/// A smooth surface over the unit square, whose front is the side that d/du × d/dv points to.
using Surface = std::function<glm::dvec3(double u, double v)>;

/// Adds a grid of `cells` over the surface, which also gives its uv.
void addSurface(Mesh& mesh, glm::ivec2 cells, const Surface& surface, const glm::vec3& color = glm::vec3(1));

/// A point of an outline, turned about y from +z toward +x.
[[nodiscard]] glm::dvec3 turned(const glm::dvec2& radiusAndHeight, double turns);

/// Part of a turn about y, as fractions of a whole one.
struct Arc {
    double from = 0;
    double to = 1;
};

/// Turns an outline of (radius, height) about y. It runs upward on the outside, and its corners stay sharp.
void addLathe(Mesh& mesh, const std::vector<glm::dvec2>& outline, int segments, Arc arc = {},
              const glm::vec3& color = glm::vec3(1));

/// Of radius 1.
[[nodiscard]] Mesh sphere(int segments);
/// About y, with a radius of 1 to the middle of its tube.
[[nodiscard]] Mesh torus(double tubeRadius, glm::ivec2 cells);
/// From -1 to 1 on each axis.
[[nodiscard]] Mesh cube();

enum class TeapotPart : std::uint8_t { Body, Trim };

/// Martin Newell's teapot, standing on the origin, 1 high, with its spout toward +x. The trim is the rim and the knob.
[[nodiscard]] Mesh teapot(TeapotPart part, int cellsPerPatch);

} // namespace lacquer::scene
