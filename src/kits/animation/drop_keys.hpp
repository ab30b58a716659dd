#pragma once

// Reducing one curve by itself, to a subset of its keys.

#include <gltf/rig.hpp>

#include <functional>

namespace lacquer::animation {

/// Whether two rotations are near enough to be neighbouring keys. At half a turn, players differ on which way to go.
[[nodiscard]] inline bool canFollow(double quaternionDot) { return quaternionDot > 0.1; }

/// How far off a value is, as a share of what is allowed, given the size of the difference in each of its numbers.
using Miss = std::function<double(std::span<const double> difference)>;

/// Drops keys while the curve's miss stays at most 1. The first and the last stay, unless one key serves throughout.
/// A difference does not count as far as the curve's own motion in `blurSeconds` explains it.
[[nodiscard]] Curve dropKeys(const Curve& curve, bool isRotation, const Miss& miss, double blurSeconds = 0);

/// Drops those that interpolation gives back, to within the rounding of their floats.
[[nodiscard]] Curve dropRedundantKeys(const gltf::Track& track);

/// The curve's value at a place, into `value`.
void valueAt(const Curve& curve, bool isRotation, const Curve::Place& place, std::span<double> value);

} // namespace lacquer::animation
