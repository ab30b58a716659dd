// The one EXIF tag that matters here: Orientation (CIPA DC-008, section 4.6.4).

#include "image/codecs.hpp"

#include <cstring>
#include <utility>

namespace lacquer {
namespace {

std::size_t orientation(std::string_view exif) {
    constexpr std::size_t orientationTag = 0x112;
    constexpr std::size_t entryBytes = 12;
    const std::endian order = exif.starts_with("MM") ? std::endian::big : std::endian::little;
    const std::size_t directory = unsignedAt(exif, 4, 4, order);
    for (std::size_t entry = 0; entry < unsignedAt(exif, directory, 2, order); ++entry) {
        const std::size_t at = directory + 2 + entry * entryBytes;
        if (unsignedAt(exif, at, 2, order) == orientationTag) return unsignedAt(exif, at + 8, 2, order);
    }
    return 1;
}

} // namespace

Image upright(Image image, std::string_view exif) {
    const std::size_t code = orientation(exif);
    if (code < 2 || code > 8) return image;
    const bool swapAxes = code >= 5;
    // Whether the stored picture's columns and rows run backwards, in a frame whose origin is the bottom left.
    const bool flipX = code == 2 || code == 3 || code == 5 || code == 6;
    const bool flipY = code == 3 || code == 4 || code == 5 || code == 8;

    const auto [width, height] = image.size;
    Image shown = Image::blank(swapAxes ? Extent{height, width} : image.size, image.format, image.space);
    const std::size_t pixel = pixelBytes(image.format);
    const std::byte* from = image.bytes.data();
    for (int row = 0; row < height; ++row)
        for (int column = 0; column < width; ++column, from += pixel) {
            int x = flipX ? width - 1 - column : column;
            int y = flipY ? height - 1 - row : row;
            if (swapAxes) std::swap(x, y);
            std::memcpy(&shown.bytes[static_cast<std::size_t>(y * shown.size.width + x) * pixel], from, pixel);
        }
    return shown;
}

} // namespace lacquer
