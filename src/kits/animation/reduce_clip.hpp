#pragma once

#include "animation/measure.hpp"

#include <atomic>

namespace lacquer::animation {

/// A track's keys as they are to be written.
struct StoredCurve {
    Curve curve{};
    bool packed = false; ///< In 16-bit numbers, rather than floats.
};

/// How one attempt at a clip is made. Each that proves to be over the tolerance makes the next more careful.
struct Attempt {
    double toleranceMetres = 0;
    std::vector<Excess> excesses{}; ///< What the earlier ones were found to have.
    int number = 0;
    const std::atomic<bool>* cancel = nullptr;
};

/// There is no attempt of this number: the clip is left as it is.
inline constexpr int lastAttempt = 5;

/// The new keys for each of the clip's tracks.
[[nodiscard]] std::vector<StoredCurve> reduceClip(const Body& body, const Clip& source, const Attempt& attempt);

} // namespace lacquer::animation
