#pragma once

// Pixels in memory. These are plain values: to keep what a target held, copy it.

#include "reference/formats.hpp"

#include <vector>

namespace lacquer::reference {

/// One level of one layer.
struct Surface {
    Extent size;
    Format format = Format::Rgba16F;
    int samples = 1;
    std::vector<Color> texels;

    /// Transparent black; or depth at the far plane, with a stencil of 0.
    Surface(Extent extent, Format pixelFormat, int sampleCount = 1)
        : size(extent), format(pixelFormat), samples(sampleCount),
          texels(static_cast<std::size_t>(size.width * size.height * samples),
                 factsOf(format).encoding == Encoding::Depth ? Color(1, 0, 0, 1) : stored(0.0, format)) {}

    [[nodiscard]] Color& at(int x, int y, int sample = 0) { return texels.at(place(x, y, sample)); }
    [[nodiscard]] const Color& at(int x, int y, int sample = 0) const { return texels.at(place(x, y, sample)); }
    [[nodiscard]] Rect area() const { return {0, 0, size.width, size.height}; }

private:
    [[nodiscard]] std::size_t place(int x, int y, int sample) const { return (y * size.width + x) * samples + sample; }
};

/// A target's description, with its expressions worked out.
struct Shape {
    Extent size{1, 1};
    Format format = Format::Rgba16F;
    int samples = 1;
    int levels = 1;
    int layers = 1;
    TextureKind kind = TextureKind::Flat;
    bool operator==(const Shape&) const = default;

    [[nodiscard]] int allLevels() const { return std::ilogb(std::max(size.width, size.height)) + 1; }
    /// Subscripts reach further levels of 1 by 1, but a texture ends with the first.
    [[nodiscard]] int textureLevels() const { return std::min(levels, allLevels()); }
};

/// All of a target or an image.
struct Buffer {
    Shape shape;
    std::vector<Surface> parts;

    explicit Buffer(const Shape& wanted = {}) : shape(wanted) {
        for (int layer = 0; layer < shape.layers; ++layer)
            for (int level = 0; level < shape.levels; ++level)
                parts.emplace_back(
                    Extent{std::max(shape.size.width >> level, 1), std::max(shape.size.height >> level, 1)},
                    shape.format, shape.samples);
    }
    explicit Buffer(const Surface& only) : shape{only.size, only.format, only.samples}, parts{only} {}

    [[nodiscard]] Surface& part(int layer = 0, int level = 0) { return parts.at(layer * shape.levels + level); }
    [[nodiscard]] const Surface& part(int layer = 0, int level = 0) const {
        return parts.at(layer * shape.levels + level);
    }
};

/// A surface on its way from one compositor, view or render target to the next.
struct Picture {
    Surface surface;
    Space space = Space::Linear;
    bool data = false; ///< Scaling does not weigh it by alpha.
};

template <class Function>
void forEachPixel(Rect area, Function function) {
    for (int y = area.y; y < area.y + area.height; ++y)
        for (int x = area.x; x < area.x + area.width; ++x) function(x, y);
}

} // namespace lacquer::reference
