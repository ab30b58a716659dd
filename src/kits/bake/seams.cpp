#include "bake/seams.hpp"

#include "bake/raster.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace lacquer::bake {
namespace {

/// A position, rounded to a grid. Vertices that should meet often differ in their last bits, as where a circle closes.
using GridPoint = std::array<int, 3>;

/// About a millionth of the receivers' size. It is a power of two, so that round numbers lie well inside a cell.
double gridStep(std::span<const Surface> surfaces) {
    float reach = 0;
    for (const Surface& surface : surfaces) {
        if (!surface.receives()) continue;
        for (const glm::vec3& at : surface.positions)
            reach = std::max({reach, std::abs(at.x), std::abs(at.y), std::abs(at.z)});
    }
    return reach > 0 ? std::ldexp(1.0, std::ilogb(reach) - 19) : 1;
}

/// An edge of one triangle. It runs from the lesser point to the greater, so that its twin sorts beside it.
struct Edge {
    std::array<GridPoint, 2> ends;
    std::uint32_t sheet;
    TriangleId triangle;
    std::uint32_t from;
    std::uint32_t to;
};

void addEdges(const Surface& surface, std::uint32_t sheet, const TriangleId& id, double step,
              std::vector<Edge>& edges) {
    const glm::uvec3& corners = surface.triangles[id.triangle];
    std::array<GridPoint, 3> points{};
    for (int corner = 0; corner < 3; ++corner) {
        const glm::ivec3 point = glm::round(glm::dvec3(surface.positions[corners[corner]]) / step);
        points[corner] = {point.x, point.y, point.z};
    }
    // A triangle with no area, as at a globe's poles, has no light of its own to match.
    if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0]) return;
    if (signedArea(outlineOf(surface, id.triangle, 1)) == 0) return;
    for (int corner = 0; corner < 3; ++corner) {
        int from = corner;
        int to = (corner + 1) % 3;
        if (points[to] < points[from]) std::swap(from, to);
        edges.push_back({{points[from], points[to]}, sheet, id, corners[from], corners[to]});
    }
}

std::vector<Edge> sortedEdges(std::span<const Surface> surfaces, std::span<const Sheet> sheets) {
    const double step = gridStep(surfaces);
    std::vector<Edge> edges;
    for (std::uint32_t sheet = 0; sheet < sheets.size(); ++sheet)
        for (const std::size_t index : sheets[sheet].surfaces)
            for (std::uint32_t triangle = 0; triangle < surfaces[index].triangles.size(); ++triangle)
                addEdges(surfaces[index], sheet, {static_cast<std::uint32_t>(index), triangle}, step, edges);
    std::ranges::stable_sort(edges, {}, &Edge::ends);
    return edges;
}

glm::vec3 normalAtEnd(const Surface& surface, const Edge& edge, std::uint32_t vertex) {
    if (surface.normals[vertex] != glm::vec3(0)) return surface.normals[vertex];
    const glm::uvec3& corners = surface.triangles[edge.triangle.triangle];
    const glm::dvec3 first = surface.positions[corners.x];
    return glm::normalize(
        glm::cross(glm::dvec3(surface.positions[corners.y]) - first, glm::dvec3(surface.positions[corners.z]) - first));
}

std::optional<Seam> seamBetween(std::span<const Surface> surfaces, const Edge& one, const Edge& other) {
    const Surface& first = surfaces[one.triangle.surface];
    const Surface& second = surfaces[other.triangle.surface];
    const Seam seam{{{{one.sheet, first.mapUvs[one.from], first.mapUvs[one.to]},
                      {other.sheet, second.mapUvs[other.from], second.mapUvs[other.to]}}}};
    const auto& [left, right] = seam.sides;
    if (left.sheet == right.sheet && left.from == right.from && left.to == right.to) return std::nullopt;

    constexpr float smoothCosine = 0.995F;
    const bool smooth =
        glm::dot(normalAtEnd(first, one, one.from), normalAtEnd(second, other, other.from)) > smoothCosine &&
        glm::dot(normalAtEnd(first, one, one.to), normalAtEnd(second, other, other.to)) > smoothCosine;
    return smooth ? std::optional(seam) : std::nullopt;
}

} // namespace

std::vector<Seam> findSeams(std::span<const Surface> surfaces, std::span<const Sheet> sheets) {
    // Where boxes stand side by side, several faces share an edge. More than this are copies piled in one place.
    constexpr std::size_t mostFaces = 8;
    const std::vector<Edge> edges = sortedEdges(surfaces, sheets);
    std::vector<Seam> seams;
    for (std::size_t one = 0; one < edges.size(); ++one)
        for (std::size_t other = one + 1;
             other < std::min(edges.size(), one + mostFaces) && edges[other].ends == edges[one].ends; ++other)
            if (const std::optional<Seam> seam = seamBetween(surfaces, edges[one], edges[other]))
                seams.push_back(*seam);
    return seams;
}

} // namespace lacquer::bake
