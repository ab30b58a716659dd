#include "bake/patch.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>

namespace lacquer::bake {
namespace {

/// Rounding moves a point along each axis by a share of its coordinate on that axis, and only the part along the normal
/// matters. So a level floor gets a fine clearance however wide it is, and nothing that stands on it is missed.
float clearanceOf(const Facet& facet) {
    const glm::vec3 reach =
        glm::max(glm::abs(facet.corners[0]), glm::max(glm::abs(facet.corners[1]), glm::abs(facet.corners[2])));
    constexpr float rounding = std::numeric_limits<float>::epsilon();
    return rounding * (16 * glm::dot(glm::abs(facet.front), reach) + std::max({reach.x, reach.y, reach.z}));
}

/// Nothing if the triangle has no area in the world.
std::optional<Facet> facetOf(const Surface& surface, std::size_t triangle, int size) {
    Facet facet{.outline = outlineOf(surface, triangle, size), .doubleSided = surface.doubleSided};
    for (int corner = 0; corner < 3; ++corner) {
        facet.corners[corner] = surface.positions[surface.triangles[triangle][corner]];
        facet.normals[corner] = surface.normals[surface.triangles[triangle][corner]];
    }
    const glm::dvec3 first = facet.corners[0];
    const glm::dvec3 across = glm::cross(glm::dvec3(facet.corners[1]) - first, glm::dvec3(facet.corners[2]) - first);
    if (across == glm::dvec3(0)) return std::nullopt;
    facet.front = glm::normalize(across);
    if (glm::dot(facet.front, facet.normals[0] + facet.normals[1] + facet.normals[2]) < 0) facet.front = -facet.front;
    facet.clearance = clearanceOf(facet);
    return facet;
}

Spot spotOn(const Facet& facet, const glm::vec3& weights) { return {&facet, weights, facet.positionAt(weights)}; }

} // namespace

glm::vec3 Facet::weightsAt(const glm::dvec2& point) const {
    const double whole = signedArea(outline);
    const double second = signedArea({outline[0], point, outline[2]}) / whole;
    const double third = signedArea({outline[0], outline[1], point}) / whole;
    return {1 - second - third, second, third};
}

glm::vec3 Facet::positionAt(const glm::vec3& weights) const {
    return corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z;
}

glm::vec3 Facet::normalAt(const glm::vec3& weights) const {
    const glm::vec3 sum = normals[0] * weights.x + normals[1] * weights.y + normals[2] * weights.z;
    return glm::dot(sum, front) > 1e-3F ? glm::normalize(sum) : front;
}

void Patch::moveTo(std::span<const Surface> surfaces, const Sheet& sheet, std::size_t texel) {
    const auto place = static_cast<int>(sheet.texels[texel].place);
    texel_ = {place % sheet.size, place / sheet.size};
    facets_.clear();
    pieces_.clear();
    for (const TriangleId& id : sheet.trianglesOf(texel)) {
        const std::optional<Facet> facet = facetOf(surfaces[id.surface], id.triangle, sheet.size);
        if (!facet) continue;
        const Polygon polygon = clipToTexel(facet->outline, texel_);
        for (std::size_t last = 2; last < polygon.count; ++last) {
            const Outline piece{polygon.corners[0], polygon.corners[last - 1], polygon.corners[last]};
            const auto pieceArea = static_cast<float>(std::abs(signedArea(piece)));
            if (pieceArea == 0) continue;
            pieces_.push_back({facets_.size(),
                               {facet->weightsAt(piece[0]), facet->weightsAt(piece[1]), facet->weightsAt(piece[2])},
                               pieceArea,
                               area() + pieceArea});
        }
        facets_.push_back(*facet);
    }
}

Spot Patch::spotAt(const glm::vec2& square) const {
    assert(area() > 0);
    const float swept = square.x * area();
    const Piece& piece = *std::ranges::upper_bound(pieces_.begin(), pieces_.end() - 1, swept, {}, &Piece::areaSoFar);
    const float along = std::clamp((piece.areaSoFar - swept) / piece.area, 0.0F, 1.0F);
    const glm::vec3 onFarEdge = glm::mix(piece.corners[2], piece.corners[1], along);
    return spotOn(facets_[piece.facet], glm::mix(piece.corners[0], onFarEdge, std::sqrt(square.y)));
}

Spot Patch::middle() const {
    assert(area() > 0);
    // A little off the true middle, where a model drawn on a grid may well have a wall.
    const glm::dvec2 point = glm::dvec2(texel_) + glm::dvec2(0.503, 0.498);
    for (const Facet& facet : facets_) {
        const glm::vec3 weights = facet.weightsAt(point);
        if (std::min({weights.x, weights.y, weights.z}) >= 0) return spotOn(facet, weights);
    }
    const Piece& largest = *std::ranges::max_element(pieces_, {}, &Piece::area);
    return spotOn(facets_[largest.facet], (largest.corners[0] + largest.corners[1] + largest.corners[2]) / 3.0F);
}

} // namespace lacquer::bake
