#pragma once

// GLSL that does what the hardware does between two passes. Each function gives an expression over vec4s.

#include "shader/program.hpp"

namespace lacquer::shader {

/// The functions that the expressions call.
[[nodiscard]] std::string_view pixelFunctions();

/// `lqMean(from, used, pixel, size, byAlpha)`: one pixel of the texture, scaled to `size`. `used` is the size of its
/// picture, or 0 if that fills it. The sampler must be nearest.
[[nodiscard]] std::string_view meanFunction();
/// For textures of which a picture fills only a corner. See `Translation`.
[[nodiscard]] std::string_view partialFunctions();
[[nodiscard]] std::string_view hdr10Function();
/// Linear light as the display's numbers. For HDR10, the program needs `hdr10Function`.
[[nodiscard]] std::string forDisplay(const std::string& color, const Display& display);

[[nodiscard]] std::string converted(const std::string& color, Conversion conversion);
/// What a target of that format gives back for `color`.
[[nodiscard]] std::string stored(const std::string& color, Format format);
/// `source` and `base` must be variables.
[[nodiscard]] std::string blended(const std::string& source, const std::string& base, const Blend& blend,
                                  Format format);
[[nodiscard]] std::string masked(const std::string& source, const std::string& base, unsigned channels);

[[nodiscard]] Scalar scalarOf(Format format);

} // namespace lacquer::shader
