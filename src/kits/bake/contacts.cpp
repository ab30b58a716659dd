#include "bake/contacts.hpp"

#include "bake/sampling.hpp"

#include <glm/geometric.hpp>

namespace lacquer::bake {
namespace {

bool seesBack(const Ray& ray, const std::optional<Hit>& hit) { return hit && glm::dot(hit->normal, ray.direction) > 0; }

/// Whether there is nothing to be seen from there but the backs of faces. Behind a lone wall there is more.
bool isEnclosed(const Tracer& tracer, const glm::vec3& origin, const glm::vec3& up) {
    constexpr int probes = 21;
    constexpr float goldenTurn = 0.618034F;
    for (int probe = 0; probe < probes; ++probe) {
        const auto count = static_cast<float>(probe);
        const Ray ray{origin, coneDirection(up, 1, {(count + 0.5F) / probes, count * goldenTurn})};
        if (!seesBack(ray, tracer.firstSolid(ray))) return false;
    }
    return true;
}

} // namespace

std::optional<Spot> spotAtContact(const Tracer& tracer, const Patch& patch) {
    constexpr float wallCosine = 0.7F; // A gentler slope is the surface's own curve.
    constexpr float stepOut = 0.02F;   // Of the texel's diagonal.
    Spot spot = patch.middle();
    const Facet& facet = *spot.facet;
    const glm::vec3 origin = spot.position + facet.front * facet.clearance;

    // Filtering spreads a texel as far as its neighbours' middles, so rays feel along the surface to those four
    // corners.
    bool walled = false;
    std::optional<glm::vec3> wayOut;
    for (const glm::dvec2& corner : {glm::dvec2(1, 1), glm::dvec2(1, -1), glm::dvec2(-1, 1), glm::dvec2(-1, -1)}) {
        const glm::vec3 weights = facet.weightsAt(facet.outline[0] + corner);
        const glm::vec3 diagonal =
            (facet.corners[1] - facet.corners[0]) * weights.y + (facet.corners[2] - facet.corners[0]) * weights.z;
        const float length = glm::length(diagonal);
        if (!std::isnormal(length)) continue;
        const Ray ray{origin, diagonal / length, length};
        const std::optional<Hit> hit = tracer.firstSolid(ray);
        if (hit && std::abs(glm::dot(hit->normal, facet.front)) < wallCosine) walled = true;
        if (!seesBack(ray, hit)) continue;
        const glm::vec3 way = ray.direction * (hit->distance + stepOut * length);
        if (!wayOut || glm::length(way) < glm::length(*wayOut)) wayOut = way;
    }
    if (wayOut && isEnclosed(tracer, origin, facet.front)) {
        spot.position += *wayOut;
        return spot;
    }
    return walled ? std::optional(spot) : std::nullopt;
}

} // namespace lacquer::bake
