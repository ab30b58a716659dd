#pragma once

// Rows of an image, as the metrics want them.

#include <lacquer/detail/text.hpp>
#include <lacquer/image.hpp>

#include <cmath>
#include <cstring>

namespace lacquer::regress {

[[nodiscard]] inline bool isHdr(const Image& image) { return image.format == Format::Rgba32F; }

[[nodiscard]] inline bool hasNan(const glm::vec4& pixel) {
    return std::isnan(pixel.r) || std::isnan(pixel.g) || std::isnan(pixel.b) || std::isnan(pixel.a);
}

/// How much of a pixel's colour shows, from 0 to 1.
[[nodiscard]] inline float opacity(float alpha) { return std::abs(alpha) < 1 ? std::abs(alpha) : 1; }

[[nodiscard]] inline std::size_t pixelCount(Extent size) {
    return static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height);
}

[[nodiscard]] inline std::size_t pixelIndex(Extent size, int x, int y) {
    return pixelCount({size.width, y}) + static_cast<std::size_t>(x);
}

[[nodiscard]] inline std::size_t bytesPerPixel(const Image& image) {
    return image.format == Format::Rgba8 ? 4 : image.format == Format::Rgba16 ? 8 : 16;
}

[[nodiscard]] inline const std::byte* pixelAddress(const Image& image, int x, int y) {
    return image.bytes.data() + pixelIndex(image.size, x, y) * bytesPerPixel(image);
}

/// Whether `count` pixels from (x, y) have the same bytes in two images of one size and format.
[[nodiscard]] inline bool sameRun(const Image& a, const Image& b, int x, int y, int count) {
    return std::memcmp(pixelAddress(a, x, y), pixelAddress(b, x, y),
                       static_cast<std::size_t>(count) * bytesPerPixel(a)) == 0;
}

} // namespace lacquer::regress
