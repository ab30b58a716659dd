#pragma once

// The error of a reduced clip, from its definition. It shares none of the bounds by which the keys are chosen.

#include "animation/body.hpp"

namespace lacquer::animation {

struct Excess {
    double seconds = 0;
    double metres = 0;
};

struct Measurement {
    double worstMetres = 0;
    /// Each time at which the error is over the tolerance, or too near it to tell. If there are none, it is proved to
    /// be within the tolerance at all times.
    std::vector<Excess> excesses{};
};

/// How far `reduced` ever puts a node, a point on its shell or a vertex from where `source` does. Both have the same
/// tracks. With a tolerance of 0, it is only measured at their keys and a few times between, and has no excesses.
[[nodiscard]] Measurement measure(const Body& body, const Clip& source, const Clip& reduced, double toleranceMetres);

} // namespace lacquer::animation
