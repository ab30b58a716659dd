#pragma once

#include "animation/body.hpp"

namespace lacquer::animation {

/// Whether the curve can change in no time as it reaches that key, which is not its first.
[[nodiscard]] inline bool jumpsAt(const Curve& curve, std::size_t key) {
    return curve.interpolation == Interpolation::Step || curve.times[key] == curve.times[key - 1];
}

/// For a track's cubic between two times: about how far a straight line between its values there strays from it. The
/// unit is the track's, or radians.
[[nodiscard]] double sagBetween(const gltf::Track& track, double from, double to);

/// The times, all floats and in order, at which to compare a clip with a version of it: every key, the moment before
/// each jump, and enough between them that no node turns by more than a fifth of a radian from one to the next.
///
/// `sagWeights` is empty, or has for each track how much its sag counts. Along any chain of nodes, the weighted sags
/// from one time to the next then add up to at most 1.
[[nodiscard]] std::vector<double> sampleTimes(const gltf::Tree& tree, const Clip& clip,
                                              std::span<const double> sagWeights = {});

} // namespace lacquer::animation
