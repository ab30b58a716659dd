#pragma once

#include <lacquer/types.hpp>

#include <glm/vec4.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer {

/// RGBA pixels with straight alpha, bottom row first; in a volume, one slice after another.
struct Image {
    Extent size{};
    int depth = 1;
    TextureKind kind = TextureKind::Flat; ///< Flat or Volume.
    Format format = Format::Rgba8;        ///< Rgba8, Rgba16 or Rgba32F.
    Space space = Space::Srgb;
    std::vector<std::byte> bytes{};

    /// Transparent black.
    [[nodiscard]] static Image blank(Extent size, Format format, Space space);
    /// Whole-number formats read and write as 0 to 1. In a volume, `y` goes on through the slices.
    [[nodiscard]] glm::vec4 at(int x, int y) const;
    void set(int x, int y, const glm::vec4& pixel);
    [[nodiscard]] Image converted(Format toFormat, Space toSpace) const;
    bool operator==(const Image&) const = default;
};

/// What a picture file's numbers are wanted for.
enum class ReadAs : std::uint8_t {
    Color,  ///< The picture as it should be seen: upright, with sRGB's primaries and straight alpha.
    Data,   ///< Upright, with its numbers untouched. A file from `encodeImage` gives the numbers that were saved.
    Stored, ///< As Data, but not turned by its EXIF orientation either. glTF's textures are read so.
    Table,  ///< A colour lookup table, as a volume with red along x, green along y and blue along z.
    /// For an EXR file: as Color, but premultiplied even if it looks like the straight ones of early Lacquer.
    Premultiplied,
};

/// Decodes a picture file's bytes. Throws Error, naming `path`.
[[nodiscard]] Image decodeImage(std::string_view bytes, const std::string& path, ReadAs reading = ReadAs::Color);
/// As PNG, JPEG or EXR, by the extension of `path`, converted to that kind's colour space. Throws Error.
[[nodiscard]] std::string encodeImage(const Image& image, const std::string& path);

[[nodiscard]] Image loadImage(const std::string& path);
[[nodiscard]] Image loadImageAs(const std::string& path, ReadAs reading);
/// Never leaves half a file.
void saveImage(const Image& image, const std::string& path);

} // namespace lacquer
