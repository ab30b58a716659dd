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
    std::vector<Excess> excesses{}; ///< Each time that was found to be over the limit.
};

/// How far `reduced` ever puts a node, a point on its shell or a vertex from where `source` does. Both have the same
/// tracks.
[[nodiscard]] Measurement measure(const Body& body, const Clip& source, const Clip& reduced, double limitMetres);

} // namespace lacquer::animation
