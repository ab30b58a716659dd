#pragma once

// The picture codecs. A decoder throws through `refusePicture`, and gets its image from `allocatePicture`.

#include <lacquer/detail/pictures.hpp>

#include <bit>
#include <cstdint>

namespace lacquer {

/// Throws Error if a header's size is empty or past the limits.
void checkPictureSize(std::int64_t width, std::int64_t height, const std::string& path);

/// The longest side of a 3D texture, in OpenGL 3.3 and ES 3.0.
inline constexpr int maxTableSide = 256;

/// The unsigned number in `count` bytes at `at`, or 0 if they are not all there.
[[nodiscard]] inline std::uint64_t unsignedAt(std::string_view bytes, std::size_t at, std::size_t count,
                                              std::endian order = std::endian::little) {
    if (at > bytes.size() || count > bytes.size() - at) return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < count; ++i)
        value = value << 8 | static_cast<unsigned char>(bytes[at + (order == std::endian::big ? i : count - 1 - i)]);
    return value;
}

/// Whether an EXIF block marks its photo as Adobe RGB, as cameras do instead of embedding that profile.
[[nodiscard]] bool exifSaysAdobeRgb(std::string_view exif);

/// A picture file, and what is wanted of it.
struct PictureFile {
    std::string_view bytes;
    const std::string& path;
    ReadAs reading;
};

[[nodiscard]] Image decodePng(const PictureFile& file);
[[nodiscard]] Image decodeJpeg(const PictureFile& file);
[[nodiscard]] Image decodeExr(const PictureFile& file);
[[nodiscard]] Image decodeRadiance(const PictureFile& file);
[[nodiscard]] Image decodeDds(const PictureFile& file);
/// BMP and TGA.
[[nodiscard]] Image decodeBitmap(const PictureFile& file);
/// A colour lookup table, as a volume.
[[nodiscard]] Image decodeCube(const PictureFile& file);
/// The colour lookup table that a strip, a Hald picture, a grid of tiles or a volume of pictures holds.
[[nodiscard]] Image tableFrom(const Image& picture, const std::string& path);

/// Takes Rgba8 or Rgba16.
[[nodiscard]] std::string encodePng(const Image& image, const std::string& path);
/// Takes Rgba8.
[[nodiscard]] std::string encodeJpeg(const Image& image, const std::string& path);
/// Takes Rgba32F.
[[nodiscard]] std::string encodeExr(const Image& image, const std::string& path);

} // namespace lacquer
