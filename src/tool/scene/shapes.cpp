#include "scene/shapes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace lacquer::scene {
namespace {

glm::vec3 normalAt(const Surface& surface, glm::dvec2 at) {
    // Measured just inside the square, because an edge may shrink to a point, as at a sphere's pole.
    constexpr double step = 1e-5;
    at = glm::clamp(at, 10 * step, 1 - 10 * step);
    return glm::normalize(glm::cross(surface(at.x + step, at.y) - surface(at.x - step, at.y),
                                     surface(at.x, at.y + step) - surface(at.x, at.y - step)));
}

} // namespace

glm::dvec3 turned(const glm::dvec2& radiusAndHeight, double turns) {
    return {radiusAndHeight.x * std::sin(turns * fullTurn), radiusAndHeight.y,
            radiusAndHeight.x * std::cos(turns * fullTurn)};
}

void addSurface(Mesh& mesh, glm::ivec2 cells, const Surface& surface, const glm::vec3& color) {
    const auto stride = static_cast<std::uint32_t>(cells.x + 1);
    for (int row = 0; row <= cells.y; ++row) {
        for (int column = 0; column <= cells.x; ++column) {
            const glm::dvec2 at = glm::dvec2(column, row) / glm::dvec2(cells);
            const auto here = static_cast<std::uint32_t>(mesh.points.size());
            mesh.points.push_back({surface(at.x, at.y), normalAt(surface, at)});
            mesh.paints.push_back({glm::vec4(at, at), glm::vec4(color, 1)});
            if (row < cells.y && column < cells.x)
                mesh.indices.insert(mesh.indices.end(),
                                    {here, here + 1, here + stride + 1, here, here + stride + 1, here + stride});
        }
    }
}

void addLathe(Mesh& mesh, const std::vector<glm::dvec2>& outline, int segments, Arc arc, const glm::vec3& color) {
    for (std::size_t corner = 1; corner < outline.size(); ++corner) {
        const auto band = [&](double u, double v) {
            return turned(glm::mix(outline[corner - 1], outline[corner], v), glm::mix(arc.from, arc.to, u));
        };
        addSurface(mesh, {segments, 1}, band, color);
    }
}

Mesh sphere(int segments) {
    Mesh mesh;
    addSurface(mesh, {segments, segments / 2},
               [](double u, double v) { return turned({std::sin(v * fullTurn / 2), -std::cos(v * fullTurn / 2)}, u); });
    return mesh;
}

Mesh torus(double tubeRadius, glm::ivec2 cells) {
    Mesh mesh;
    addSurface(mesh, cells, [&](double u, double v) {
        return turned({1 + tubeRadius * std::cos(v * fullTurn), tubeRadius * std::sin(v * fullTurn)}, u);
    });
    return mesh;
}

Mesh cube() {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1.0, 1.0}) {
            addSurface(mesh, {1, 1}, [&](double u, double v) {
                glm::dvec3 point(side);
                point[(axis + 1) % 3] = (2 * u - 1) * side;
                point[(axis + 2) % 3] = 2 * v - 1;
                return point;
            });
        }
    }
    return mesh;
}

} // namespace lacquer::scene
