#pragma once

// Chooses few keys for all of a skeleton's tracks together.

#include "animation/skeleton.hpp"

namespace lacquer::animation {

/// What the search may do to a track.
enum class Freedom : std::uint8_t {
    Refit, ///< Change its keys' values. They stay at the source's times, which other tracks share.
    Drop,  ///< Drop keys, and leave the others as they are. For steps.
    Any,   ///< Drop, move and change keys.
};

struct TrackPlan {
    std::size_t track = 0; ///< In the clip.
    std::size_t joint = 0;
    Freedom freedom = Freedom::Any;
    bool packed = false; ///< Whether it is a rotation that is stored in 16-bit numbers.
};

/// For each plan, a step or linear curve whose keys are at some of the `times`, and can be stored exactly. At each
/// time, the skeleton is within the metres that are `allowed` of the source. The first and the last of the times
/// that a track spans have keys, with the source's values, so that a loop still closes, and so that pieces of a long
/// clip can be joined. A track that spans none of them gets one key.
[[nodiscard]] std::vector<Curve> searchKeys(const std::vector<Joint>& joints, const Clip& source,
                                            std::span<const TrackPlan> plans, std::span<const double> times,
                                            std::span<const double> allowed);

} // namespace lacquer::animation
