// The EXIF tags that matter here: Orientation and InteroperabilityIndex (CIPA DC-008).

#include "image/codecs.hpp"

#include <cstring>
#include <utility>

namespace lacquer {
namespace {

/// The directories of tags in a TIFF block. What is missing or out of bounds reads as 0.
class Tiff {
public:
    explicit Tiff(std::string_view bytes)
        : bytes_(bytes), order_(bytes.starts_with("MM") ? std::endian::big : std::endian::little) {}

    [[nodiscard]] std::size_t number(std::size_t at, std::size_t count) const {
        return at == 0 ? 0 : unsignedAt(bytes_, at, count, order_);
    }
    [[nodiscard]] std::size_t firstDirectory() const { return number(4, 4); }

    /// Where the value of a directory's tag is.
    [[nodiscard]] std::size_t find(std::size_t directory, std::size_t tag) const {
        constexpr std::size_t entryBytes = 12;
        for (std::size_t entry = 0; entry < number(directory, 2); ++entry)
            if (const std::size_t at = directory + 2 + entry * entryBytes; number(at, 2) == tag) return at + 8;
        return 0;
    }

private:
    std::string_view bytes_;
    std::endian order_;
};

} // namespace

bool exifSaysAdobeRgb(std::string_view exif) {
    constexpr std::size_t exifDirectoryTag = 0x8769;
    constexpr std::size_t interoperabilityDirectoryTag = 0xA005;
    constexpr std::size_t indexTag = 1;
    const Tiff tiff(exif);
    std::size_t directory = tiff.firstDirectory();
    for (const std::size_t tag : {exifDirectoryTag, interoperabilityDirectoryTag})
        directory = tiff.number(tiff.find(directory, tag), 4);
    const std::size_t index = tiff.find(directory, indexTag);
    return index < exif.size() && index != 0 && exif.substr(index).starts_with("R03");
}

Image upright(Image image, std::string_view exif) {
    constexpr std::size_t orientationTag = 0x112;
    const Tiff tiff(exif);
    const std::size_t code = tiff.number(tiff.find(tiff.firstDirectory(), orientationTag), 2);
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
