#pragma once

// GLSL that does what the hardware does between two passes. Each function gives an expression over vec4s.

#include "shader/program.hpp"

namespace lacquer::shader {

/// The functions that the expressions call.
[[nodiscard]] std::string_view pixelFunctions();

/// `lqMean(from, pixel, size, byAlpha)`: one pixel of the texture, scaled to `size`. The sampler must be nearest.
[[nodiscard]] std::string_view meanFunction();

[[nodiscard]] std::string converted(const std::string& color, Conversion conversion);
/// What a target of that format gives back for `color`.
[[nodiscard]] std::string stored(const std::string& color, Format format);
/// `source` and `base` must be variables.
[[nodiscard]] std::string blended(const std::string& source, const std::string& base, const Blend& blend,
                                  Format format);
[[nodiscard]] std::string masked(const std::string& source, const std::string& base, unsigned channels);

[[nodiscard]] Scalar scalarOf(Format format);

} // namespace lacquer::shader
