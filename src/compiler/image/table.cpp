// Colour lookup tables that are kept as pictures. docs/effect-library.md gives their layouts.

#include "image/codecs.hpp"

#include <glm/glm.hpp>

#include <cmath>

namespace lacquer {
namespace {

/// A picture, read as a table of `side` entries along each of red, green and blue.
class PictureTable {
public:
    enum class Layout : std::uint8_t {
        Rows,         ///< The entries in reading order, red changing fastest: a Hald picture, or a volume's slices.
        Tiles,        ///< A tile for each blue, in reading order. Red runs right in it, and green down.
        TilesGreenUp, ///< The same with green running up, as in Unity.
    };

    PictureTable(const Image& picture, int side, Layout layout) : picture_(&picture), side_(side), layout_(layout) {}

    [[nodiscard]] glm::vec3 at(const glm::ivec3& entry) const {
        const auto [width, height] = picture_->size;
        const int index = (entry.b * side_ + entry.g) * side_ + entry.r;
        glm::ivec2 fromTop(index % width, index / width);
        if (layout_ != Layout::Rows) {
            const int across = width / side_;
            const int green = layout_ == Layout::TilesGreenUp ? side_ - 1 - entry.g : entry.g;
            fromTop = {entry.b % across * side_ + entry.r, entry.b / across * side_ + green};
        }
        const int slice = fromTop.y / height;
        return picture_->at(fromTop.x, slice * height + height - 1 - fromTop.y % height);
    }

    /// How much a channel of the result rises from one face of the table to the opposite one, on average.
    [[nodiscard]] float rise(int channel) const {
        float sum = 0;
        for (int index = 0; index < side_ * side_; ++index) {
            glm::ivec3 low(0);
            low[(channel + 1) % 3] = index % side_;
            low[(channel + 2) % 3] = index / side_;
            glm::ivec3 high = low;
            high[channel] = side_ - 1;
            sum += (at(high) - at(low))[channel];
        }
        return sum / static_cast<float>(side_ * side_);
    }

    /// The sum of the steps between entries that are neighbours in green or in blue, at the middle red.
    [[nodiscard]] float roughness() const {
        float sum = 0;
        for (int blue = 1; blue < side_; ++blue)
            for (int green = 1; green < side_; ++green) {
                const int red = side_ / 2;
                const glm::vec3 here = at({red, green, blue});
                sum +=
                    glm::distance(here, at({red, green - 1, blue})) + glm::distance(here, at({red, green, blue - 1}));
            }
        return sum;
    }

private:
    const Image* picture_;
    int side_;
    Layout layout_;
};

/// Nothing in a file says which of the layouts that fit its size it has, so its contents must.
PictureTable likeliestTable(const Image& picture, int side) {
    const PictureTable rows(picture, side, PictureTable::Layout::Rows);
    if (picture.kind == TextureKind::Volume) return rows;
    const PictureTable tiles(picture, side, PictureTable::Layout::Tiles);
    if (picture.size.width == picture.size.height) return tiles.roughness() < 0.6F * rows.roughness() ? tiles : rows;
    // No look turns only green into its negative. Red and blue need not rise: black and white takes little from them.
    const bool onlyGreenFalls = tiles.rise(1) < -0.05F && tiles.rise(0) + tiles.rise(2) > -0.02F;
    return onlyGreenFalls ? PictureTable(picture, side, PictureTable::Layout::TilesGreenUp) : tiles;
}

} // namespace

Image tableFrom(const Image& picture, const std::string& path) {
    const auto [width, height] = picture.size;
    const int entries = width * height * picture.depth;
    const auto side = static_cast<int>(std::lround(std::cbrt(entries)));
    const bool shaped = picture.kind == TextureKind::Volume ? width == side && height == side
                                                            : width == height || std::min(width, height) == side;
    if (!shaped || side * side * side != entries || side < 2 || side > maxTableSide)
        refusePicture(path, "a picture of " + std::to_string(width) + "x" + std::to_string(height) +
                                (picture.depth > 1 ? "x" + std::to_string(picture.depth) : "") +
                                " is no colour table; that is a strip such as 256x16, a Hald picture such as 512x512, "
                                "or a volume with equal sides, of 2 to " +
                                std::to_string(maxTableSide) + " entries each way");

    const PictureTable table = likeliestTable(picture, side);
    Image volume = blankVolume(side, side, picture.format);
    for (int blue = 0; blue < side; ++blue)
        for (int green = 0; green < side; ++green)
            for (int red = 0; red < side; ++red)
                volume.set(red, blue * side + green, {table.at({red, green, blue}), 1});
    return volume;
}

} // namespace lacquer
