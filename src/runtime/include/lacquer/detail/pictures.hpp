#pragma once

// What the library's picture codecs share with those that only the tool has.

#include <lacquer/image.hpp>

namespace lacquer {

/// Throws Error: the file at `path` is wrong.
[[noreturn]] void refusePicture(const std::string& path, const std::string& why);
/// A blank image of a header's size. Throws Error if that is empty or past the limits.
[[nodiscard]] Image allocatePicture(std::int64_t width, std::int64_t height, Format format, Space space,
                                    const std::string& path);
/// A volume of data with square slices.
[[nodiscard]] Image blankVolume(int side, int depth, Format format);
[[nodiscard]] std::size_t pixelBytes(Format format);
[[nodiscard]] std::size_t rowBytes(const Image& image);
/// Turns a flat image upside down, for a file whose top row comes first.
void flipRows(Image& image);
/// The picture as its EXIF block, which starts at the TIFF header, says that it should be shown.
[[nodiscard]] Image upright(Image image, std::string_view exif);

/// Replaces each pixel of a flat image with `change(pixel)`.
template <class Change>
void changePixels(Image& image, const Change& change) {
    for (int y = 0; y < image.size.height; ++y)
        for (int x = 0; x < image.size.width; ++x) image.set(x, y, change(image.at(x, y)));
}

/// Colour that has no alpha to be divided by stays as it is.
[[nodiscard]] glm::vec4 unpremultiplied(const glm::vec4& pixel);
/// Lays an Rgba8 image over black, for a kind of file that has no alpha.
void flatten(Image& image);

/// What a file's channels are. An image holds grey in all of red, green and blue, and inks as inverted CMYK.
enum class ColorModel : std::uint8_t { Rgb, Grey, Inks };

/// Converts an Rgba8 or Rgba16 image from an ICC profile to sRGB. False, with nothing changed, if the profile is empty
/// or made for other channels. Throws Error if it is damaged.
[[nodiscard]] bool applyProfile(Image& image, ColorModel model, std::string_view profile, const std::string& path);
/// The colour of inverted inks, for a file with no profile.
[[nodiscard]] glm::vec4 colorOfInks(const glm::vec4& inks);

} // namespace lacquer
