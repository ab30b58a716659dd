#pragma once

#include "particles/batch.hpp"
#include "particles/route.hpp"

namespace lacquer::particles {

struct Instance {
    InstanceId id{};
    const Effect* effect = nullptr;
    InstanceDesc desc;
    Route route;
    double stopSeconds = forever;

    /// The frame time after which nothing of it can be seen.
    [[nodiscard]] double lastSeconds() const {
        const Node& root = effect->tree->nodes.front();
        return std::min(stopSeconds, desc.seconds + root.busySeconds) + root.tailSeconds;
    }
};

struct Moment {
    double seconds = 0;
    double deltaSeconds = 0;
    bool operator==(const Moment&) const = default;
};

/// Adds what the instance shows at that moment to the batches, which has one for each node of its tree. Its work
/// follows the number of elements that play, and not that of their particles, unless those have children.
void gather(const Instance& instance, const Moment& moment, std::span<Batch> batches);

} // namespace lacquer::particles
