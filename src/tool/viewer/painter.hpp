#pragma once

#include <lacquer/image.hpp>

#include <array>
#include <memory>

namespace lacquer::viewer {

/// A texture of the viewer's own, and a framebuffer that draws into it.
class Surface {
public:
    /// `format` is Rgba8 or Rgba32F.
    explicit Surface(Format format) : format_(format) {}
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface();

    /// Binds the framebuffer. What it holds is lost if the size is new.
    void bind(Extent size);
    [[nodiscard]] Texture texture() const { return {.id = texture_, .size = size_, .format = format_}; }
    [[nodiscard]] Image read(Rect area) const;

private:
    Format format_;
    Extent size_{};
    unsigned texture_ = 0;
    unsigned framebuffer_ = 0;
};

enum class Channels : std::uint8_t { Rgb, Red, Green, Blue, Alpha, OverChecks };

/// How numbers become a picture.
struct Look {
    Channels channels = Channels::Rgb;
    double exposureStops = 0;
    bool stretch = false; ///< Maps the lowest value to black and the highest to white. Depth always is.
    bool operator==(const Look&) const = default;
};

struct Range {
    float low = 0;
    float high = 1;
};

[[nodiscard]] bool isDepth(Format format);
[[nodiscard]] bool hasOneChannel(Format format);

/// The draws that inspection needs. They leave GL state changed.
class Painter {
public:
    Painter();
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter();

    /// Copies a 2D texture of any format into floats. Each pixel is the mean of all the texels under it, so one NaN
    /// or infinity in the source still shows in a thumbnail.
    void copy(const Texture& source, Surface& into, Extent size);
    /// Draws the floats that `copy` made of a texture like `original` as an sRGB picture, with NaN in magenta and
    /// infinity in cyan.
    void show(const Texture& floats, const Texture& original, const Look& look, Range range, Surface& into);

private:
    void draw(const Texture& source, Surface& into, Extent size) const;

    std::array<unsigned, 3> copies_{}; ///< For float, unsigned and signed textures.
    unsigned show_ = 0;
    unsigned vertices_ = 0;
    unsigned sampler_ = 0;
};

} // namespace lacquer::viewer
