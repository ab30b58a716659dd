#pragma once

#include "particles/gather.hpp"
#include "particles/sorter.hpp"

#include <utility>

namespace lacquer::fuzz {

/// Does all that a frame of the effect does on the processor, at a few times. False if it took more room than the
/// effect's load promised.
[[nodiscard]] inline bool playsWithinItsLoad(const particles::Effect& effect) {
    constexpr double mostPlayed = 20'000; // More would only slow the fuzzer.
    if (effect.load.particles + effect.load.pieces > mostPlayed) return true;
    const auto drifting = [](double seconds) { return glm::mat4(glm::mat3(static_cast<float>(seconds))); };
    const particles::Instance instance{.effect = &effect, .desc = {.path = drifting}, .route = {0, glm::mat4(1)}};
    particles::Sorter sorter;
    for (const double seconds : {0.0, 0.5, 1.0, 2.3, 3600.7}) {
        std::vector<particles::Batch> batches;
        for (const particles::Node& node : effect.tree->nodes) batches.push_back({&node});
        particles::gather(instance, {seconds, 1.0 / 60}, batches);
        for (const particles::Batch& batch : batches) {
            const particles::Needs& needs = batch.node->needs;
            if (std::cmp_greater(batch.particleCount(), needs.particles) || batch.runs.size() > needs.runs ||
                batch.frames.size() > needs.frames || batch.placements.size() > needs.placements ||
                batch.ribbonPoints.size() > needs.ribbonPoints)
                return false;
            static_cast<void>(sorter.sort(batch, glm::mat4(1)));
        }
    }
    return true;
}

} // namespace lacquer::fuzz
