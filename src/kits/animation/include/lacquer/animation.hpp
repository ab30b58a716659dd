#pragma once

// Keyframe reduction, with a bound on the error. Link lacquer::animation. It needs no GL.

#include <lacquer/curve.hpp>

#include <atomic>
#include <string>

namespace lacquer::animation {

/// How much a clip holds.
struct Size {
    std::size_t keys = 0;
    std::size_t bytes = 0; ///< Of the accessors that it uses, each counted once.
};

struct ClipReport {
    std::string name{}; ///< "animations[2]", if the file gives none.
    Size before{};
    Size after{};
    double worstMetres = 0; ///< As measured on the bytes that were written.

    /// All of that on one line.
    [[nodiscard]] std::string text() const;
};

struct ReduceRequest {
    std::string input{};  ///< A .glb or .gltf file.
    std::string output{}; ///< Likewise. It may be none of the input's files.
    /// While a clip plays, no node, no point 3 cm from one and no vertex is ever further than this from where the
    /// source has it. With 0, only the keys go that interpolation gives back to within a float's rounding.
    double toleranceMetres = 0.001;
    const std::atomic<bool>* cancel = nullptr; ///< Another thread can set it, to have `reduce` throw Error soon.
};

/// Writes the model with fewer keys, and all else as it was. It uses every core, and gives the same bytes on any
/// number. Throws Error, and then has written nothing.
std::vector<ClipReport> reduce(const ReduceRequest& request);

/// Those of a step or linear curve's keys that keep each of its numbers within `tolerance` at all times.
[[nodiscard]] Curve reduce(const Curve& curve, double tolerance);

} // namespace lacquer::animation
