#include "bake/gather.hpp"

#include "bake/contacts.hpp"
#include "bake/sampling.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

namespace lacquer::bake {
namespace {

/// From a spot to the curved surface that its facet's normals imply: Hanika, "Hacking the Shadow Terminator" (2021).
glm::vec3 bulgeAt(const Spot& spot) {
    const Facet& facet = *spot.facet;
    glm::vec3 bulge(0);
    for (int corner = 0; corner < 3; ++corner) {
        const float below = glm::dot(facet.corners[corner] - spot.position, facet.normals[corner]);
        bulge += facet.normals[corner] * (std::max(below, 0.0F) * spot.weights[corner]);
    }
    return bulge;
}

class Gatherer {
public:
    Gatherer(const Tracer& tracer, const Settings& settings, int samples)
        : tracer_(tracer), sequence_(samples), samples_(samples), distance_(static_cast<float>(*settings.distance)),
          toSun_(*settings.toSun), sunDepth_(static_cast<float>(1 - std::cos(glm::radians(settings.sunDegrees / 2)))) {}

    /// `patch` is the texel's, and `seed` differs from that of its neighbours.
    void refine(Texel& texel, const Patch& patch, std::uint32_t seed) const {
        if (patch.area() == 0 || texel.samples >= samples_) return;
        texel.coverage = static_cast<std::uint8_t>(std::clamp(patch.area() * 255 + 0.5F, 1.0F, 255.0F));
        const std::optional<Spot> only = texel.contact == Contact::Clear ? std::nullopt : spotAtContact(tracer_, patch);
        texel.contact = only ? Contact::Near : Contact::Clear;

        const glm::uvec4 key = Sequence::keyOf(seed);
        for (; texel.samples < samples_; ++texel.samples) {
            const glm::vec4 point = sequence_.at(texel.samples, key);
            const Spot spot = only ? *only : patch.spotAt({point.z, point.w});
            const glm::vec3 normal = spot.facet->normalAt(spot.weights);
            const glm::vec2 light(skyLight(spot, normal, point), sunLight(spot, normal, point));
            texel.light += glm::uvec2(light * static_cast<float>(fullLight) + 0.5F);
        }
    }

private:
    [[nodiscard]] float skyLight(const Spot& spot, const glm::vec3& normal, const glm::vec2& square) const {
        const Facet& facet = *spot.facet;
        glm::vec3 direction = cosineDirection(normal, square);
        // A smooth normal leans, so some rays would enter the facet itself and show its edges.
        direction -= facet.front * (2 * std::min(glm::dot(direction, facet.front), 0.0F));
        return tracer_.transmittance({spot.position + facet.front * facet.clearance, direction, distance_});
    }

    [[nodiscard]] float sunLight(const Spot& spot, const glm::vec3& normal, const glm::vec2& square) const {
        const Facet& facet = *spot.facet;
        const glm::vec3 direction = coneDirection(toSun_, sunDepth_, square);
        // The sun lights one side of a leaf at most, so one texel serves both.
        if (glm::dot(direction, normal) <= 0)
            return facet.doubleSided && glm::dot(direction, facet.front) < 0
                       ? tracer_.transmittance({spot.position - facet.front * facet.clearance, direction})
                       : 0;

        // Where the sun grazes a smooth surface, its flat facets would shade each other in steps.
        glm::vec3 origin = spot.position + facet.front * facet.clearance;
        const float grazing = std::min(2 - 4 * glm::dot(direction, facet.front), 1.0F);
        if (grazing > 0) origin += bulgeAt(spot) * grazing;
        return tracer_.transmittance({origin, direction});
    }

    const Tracer& tracer_;
    Sequence sequence_;
    std::uint32_t samples_;
    float distance_;
    glm::vec3 toSun_;
    float sunDepth_;
};

} // namespace

bool gatherLight(std::span<const Surface> surfaces, const Tracer& tracer, const Settings& settings, int samples,
                 std::span<Sheet> sheets, const Progress& progress) {
    const Gatherer gatherer(tracer, settings, samples);
    std::vector<std::size_t> starts{0}; // Of each sheet's texels among them all.
    for (const Sheet& sheet : sheets) starts.push_back(starts.back() + sheet.texels.size());
    const std::size_t total = starts.back();

    // A thread takes a few milliseconds' worth of texels at a time, so that cancelling is prompt.
    const std::size_t batch = std::clamp(16384 / samples, 1, 1024);
    std::atomic<std::size_t> taken = 0;
    std::atomic<bool> cancelled = false;
    const std::thread::id caller = std::this_thread::get_id();
#pragma omp parallel
    {
        Patch patch;
        for (std::size_t first = 0; !cancelled && (first = taken.fetch_add(batch)) < total;) {
            for (std::size_t index = first; index < std::min(first + batch, total); ++index) {
                const std::size_t sheet = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
                patch.moveTo(surfaces, sheets[sheet], index - starts[sheet]);
                gatherer.refine(sheets[sheet].texels[index - starts[sheet]], patch, static_cast<std::uint32_t>(index));
            }
            if (std::this_thread::get_id() == caller && progress &&
                !progress(static_cast<double>(first) / static_cast<double>(total)))
                cancelled = true;
        }
    }
    return !cancelled;
}

} // namespace lacquer::bake
