#pragma once

#include <ImfHeader.h>

#include <array>
#include <span>
#include <string>

namespace lacquer {

/// The names of red, green, blue and alpha, which the file need not all have; or grey, two empty names and alpha.
using ExrChannels = std::array<std::string, 4>;

/// These stand in for red, green and blue in a file that keeps its colour at half the resolution.
[[nodiscard]] inline ExrChannels luminanceAndChroma() { return {"Y", "RY", "BY", "A"}; }

struct ExrLayer {
    std::size_t part = 0;
    ExrChannels channels;
};

/// The layer that is the picture, among all that the parts of a file have. Throws Error if none is, or several could
/// be.
[[nodiscard]] ExrLayer chooseExrLayer(std::span<const Imf::Header> parts, const std::string& path);

} // namespace lacquer
