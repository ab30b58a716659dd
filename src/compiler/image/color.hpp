#pragma once

// From the colours that a file holds to those of an Image: sRGB's primaries, and straight alpha.

#include <lacquer/detail/pictures.hpp>

#include <glm/vec3.hpp>

#include <cstdint>
#include <functional>

namespace lacquer {

/// Black where alpha is 0 or less, even for an infinite colour. An alpha that is not finite changes nothing.
[[nodiscard]] glm::vec4 premultiplied(const glm::vec4& straight);

/// A point in the CIE 1931 diagram.
struct Chromaticity {
    double x = 0;
    double y = 0;
};

inline constexpr Chromaticity d65White{0.3127, 0.3290};

struct Primaries {
    Chromaticity red;
    Chromaticity green;
    Chromaticity blue;
    Chromaticity white = d65White;
};

inline constexpr Primaries srgbPrimaries{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}};
inline constexpr Primaries adobeRgbPrimaries{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}};

/// To within the rounding that files have.
[[nodiscard]] bool isSrgb(const Primaries& primaries);

/// From a file's red, green and blue to linear light, where white is 1.
using LightCurve = std::function<glm::dvec3(const glm::dvec3&)>;

/// A curve that treats each channel alike.
[[nodiscard]] LightCurve channelCurve(std::function<double(double)> curve);
[[nodiscard]] LightCurve powerCurve(double exponent);

/// What a file's numbers stand for.
struct ColorEncoding {
    Primaries primaries = srgbPrimaries;
    LightCurve toLight{}; ///< Empty if they are linear already.
};

/// Converts an image that holds a file's numbers to its own `space`. White stays white, and only a whole-number format
/// clips. Throws Error for primaries that span no colours.
void applyEncoding(Image& image, const ColorEncoding& encoding, const std::string& path);

/// Throws Error: the profile in the file at `path` is damaged.
[[noreturn]] void refuseProfile(const std::string& path);

} // namespace lacquer
