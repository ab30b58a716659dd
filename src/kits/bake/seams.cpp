#include "bake/seams.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <tuple>

namespace lacquer::bake {
namespace {

/// An edge of one triangle. It runs from the lesser position to the greater, so that its twin sorts beside it.
struct Edge {
    std::array<float, 6> ends;
    std::uint32_t sheet;
    TriangleId triangle;
    std::uint32_t from;
    std::uint32_t to;
};

std::vector<Edge> sortedEdges(std::span<const Surface> surfaces, std::span<const Sheet> sheets) {
    std::vector<Edge> edges;
    for (std::uint32_t sheet = 0; sheet < sheets.size(); ++sheet) {
        for (const std::size_t index : sheets[sheet].surfaces) {
            const Surface& surface = surfaces[index];
            const auto key = [&](std::uint32_t vertex) {
                const glm::vec3& position = surface.positions[vertex];
                return std::tuple(position.x, position.y, position.z);
            };
            for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
                for (int corner = 0; corner < 3; ++corner) {
                    std::uint32_t from = surface.triangles[triangle][corner];
                    std::uint32_t to = surface.triangles[triangle][(corner + 1) % 3];
                    if (key(to) == key(from)) continue;
                    if (key(to) < key(from)) std::swap(from, to);
                    const glm::vec3& a = surface.positions[from];
                    const glm::vec3& b = surface.positions[to];
                    edges.push_back({{a.x, a.y, a.z, b.x, b.y, b.z},
                                     sheet,
                                     {static_cast<std::uint32_t>(index), triangle},
                                     from,
                                     to});
                }
            }
        }
    }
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
