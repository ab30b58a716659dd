#pragma once

// Video as ffmpeg's `rawvideo` carries it: sRGB pixels, top row first, with nothing between frames.

#include <lacquer/image.hpp>

#include <array>
#include <optional>

namespace lacquer::cli {

struct RawFormat {
    std::string_view name; ///< ffmpeg's.
    Format format;         ///< Of the image that holds it.
    std::size_t pixelBytes;
    std::size_t imagePixelBytes;
};

inline constexpr std::array rawFormats{RawFormat{"rgba", Format::Rgba8, 4, 4}, RawFormat{"rgb24", Format::Rgba8, 3, 4},
                                       RawFormat{"rgba64le", Format::Rgba16, 8, 8}};

/// From standard input; nothing at its end. Throws Error if it ends inside the frame.
[[nodiscard]] std::optional<Image> readRawFrame(const RawFormat& raw, Extent size);
/// To standard output. The image has the raw format's `format`. Throws Error.
void writeRawFrame(const RawFormat& raw, const Image& image);

} // namespace lacquer::cli
