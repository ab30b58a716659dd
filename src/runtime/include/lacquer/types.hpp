#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lacquer {

/// A size in framebuffer pixels.
struct Extent {
    int width = 0;
    int height = 0;
    [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
    bool operator==(const Extent&) const = default;
};

/// Pixels, from the bottom left.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    [[nodiscard]] Extent size() const { return {width, height}; }
    bool operator==(const Rect&) const = default;
};

/// Fractions of a render target, from the bottom left. What lies outside it is cropped.
struct Viewport {
    double left = 0;
    double bottom = 0;
    double width = 1;
    double height = 1;
    /// Edges are rounded one by one, so that neighbours meet exactly.
    [[nodiscard]] Rect pixels(Extent target) const;
    bool operator==(const Viewport&) const = default;
};

/// How the numbers in a picture encode colour. `Data` is never converted.
enum class Space : std::uint8_t { Linear, Srgb, Data };

/// The piecewise sRGB curve, unclamped: its straight part goes on below zero.
[[nodiscard]] double srgbToLinear(double encoded);
[[nodiscard]] double linearToSrgb(double linear);

enum class Format : std::uint8_t {
    // clang-format off
    R8, Rg8, Rgb8, Rgba8, Srgb8Alpha8, R16, Rg16, Rgba16, Rgb10A2,
    R16F, Rg16F, Rgb16F, Rgba16F, R32F, Rg32F, Rgb32F, Rgba32F, R11G11B10F,
    R8UI, Rg8UI, Rgba8UI, R16UI, Rg16UI, Rgba16UI, R32UI, Rg32UI, Rgba32UI,
    R8I, Rg8I, Rgba8I, R16I, Rg16I, Rgba16I, R32I, Rg32I, Rgba32I,
    Depth16, Depth24, Depth32F, Depth24Stencil8, Depth32FStencil8,
    // clang-format on
};

/// The format's name in files, such as "rgba16f".
[[nodiscard]] std::string_view formatName(Format format);

enum class TextureKind : std::uint8_t {
    Flat,
    Cube,
    Array,
    Volume,
    Buffer, ///< No texture, but a buffer object of as many 32-bit words as the width says.
};

/// A GL texture that someone else owns. Its first row is the bottom one.
struct Texture {
    unsigned id = 0;
    Extent size{};
    Format format = Format::Rgba8;
    Space space = Space::Data;
    TextureKind kind = TextureKind::Flat;
    int layers = 1; ///< Of an array, or the depth of a volume.
    int levels = 1;
    int samples = 1;
    bool operator==(const Texture&) const = default;
};

/// A stretch of a GL buffer object that the host owns.
struct Buffer {
    unsigned id = 0;
    std::size_t bytes = 0;
    std::size_t offset = 0; ///< A multiple of the device's alignment for the kind of block that reads it.
};

/// Input past one of these is refused at once.
namespace limits {
inline constexpr std::size_t textFileBytes = std::size_t{16} << 20;
inline constexpr std::size_t pictureFileBytes = std::size_t{512} << 20;
inline constexpr std::size_t picturePixels = std::size_t{1} << 26;
inline constexpr int jsonDepth = 64;
inline constexpr int jsonValues = 200'000;
inline constexpr int includeDepth = 32;
inline constexpr int includes = 1024;
inline constexpr int useDepth = 16;
inline constexpr int steps = 16384; ///< In one view, with repeats and uses written out.
inline constexpr int repeat = 1024;
inline constexpr int views = 1024;
inline constexpr int side = 16384;
inline constexpr int layers = 256;
inline constexpr int levels = 16;
inline constexpr int age = 64;
inline constexpr int bufferBytes = 1 << 27;
inline constexpr int blocks = 8; ///< In one step.
} // namespace limits

} // namespace lacquer
