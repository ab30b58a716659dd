// Each seam asks that two bilinear lookups agree, which is a least-squares problem in the texels that they read:
// Sylvan, "Fixing Texture Seams With Linear Least-Squares" (2014). Here it is solved once for each mip level, from the
// finest. A file holds only the finest, so a coarser level is steered through the gutter texels that no finer level
// reads.

#include "bake/stitch.hpp"

#include "bake/raster.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>

namespace lacquer::bake {
namespace {

/// A texel of one mip level.
struct Cell {
    glm::vec2 value{0};
    glm::vec2 change{0};
    float give = 0; ///< How readily it changes, from 0 to 1.
};

/// One sheet, seen at one mip level after another.
class MipLevel {
public:
    MipLevel(const Sheet& sheet, Plane& plane) : sheet_(sheet), plane_(plane), free_(plane.size(), true) {}

    /// Averages the plane down to a level of that side.
    void begin(int side) {
        side_ = side;
        cells_.assign(static_cast<std::size_t>(side) * side, {});
        std::vector<float> counts(cells_.size());
        forEachTexel([&](std::size_t place, std::size_t cell) {
            cells_[cell].value += plane_[place];
            cells_[cell].give += free_[place] ? 1 : 0;
            ++counts[cell];
        });
        for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
            cells_[cell].value /= counts[cell];
            cells_[cell].give /= counts[cell];
        }
        if (side != sheet_.size) return;
        // What was measured yields less than the gutter does, and the more of a texel was measured, the less.
        for (const Texel& texel : sheet_.texels)
            if (texel.samples > 0) cells_[texel.place].give = glm::mix(0.6F, 0.1F, texel.coverage / 255.0F);
    }

    /// Beyond the edge it is the last cell, as the map's sampler clamps.
    [[nodiscard]] Cell& cellAt(const glm::ivec2& at) { return cells_[indexOf(at)]; }

    [[nodiscard]] bool isNearContact(const glm::vec2& uv) const {
        const glm::ivec2 at = glm::clamp(glm::ivec2(uv * static_cast<float>(sheet_.size)), 0, sheet_.size - 1);
        for (int y = std::max(at.y - 1, 0); y <= at.y; ++y) {
            for (int x = std::max(at.x - 1, 0); x <= at.x; ++x) {
                const auto place = static_cast<std::uint32_t>(y * sheet_.size + x);
                const auto found = std::ranges::lower_bound(sheet_.texels, place, {}, &Texel::place);
                if (found != sheet_.texels.end() && found->place == place && found->contact == Contact::Near)
                    return true;
            }
        }
        return false;
    }

    /// Hands each cell's change to its free texels. Those that this level reads are then free no more.
    void end(std::span<const Surface> surfaces) {
        const std::vector<bool> read = cellsRead(surfaces);
        forEachTexel([&](std::size_t place, std::size_t index) {
            const Cell& cell = cells_[index];
            if (!free_[place]) return;
            const glm::vec2 change = side_ == sheet_.size ? cell.change : cell.change / cell.give;
            plane_[place] = glm::clamp(plane_[place] + change, 0.0F, 1.0F);
            free_[place] = !read[index];
        });
    }

private:
    [[nodiscard]] std::size_t indexOf(const glm::ivec2& at) const {
        return static_cast<std::size_t>(std::clamp(at.y, 0, side_ - 1)) * side_ + std::clamp(at.x, 0, side_ - 1);
    }

    /// Calls `visit(place, cell)` for each texel of the plane.
    template <class Visit>
    void forEachTexel(Visit visit) const {
        std::vector<std::size_t> cellOf(sheet_.size);
        for (int at = 0; at < sheet_.size; ++at) cellOf[at] = at * side_ / sheet_.size;
        std::size_t place = 0;
        for (const std::size_t row : cellOf)
            for (const std::size_t column : cellOf) visit(place++, row * side_ + column);
    }

    /// Those that bilinear filtering reads, anywhere on an island.
    [[nodiscard]] std::vector<bool> cellsRead(std::span<const Surface> surfaces) const {
        std::vector<bool> read(cells_.size());
        // Shifted by half a cell, a point's cell is the last of the four that it reads.
        std::vector<Span> spans;
        for (const std::size_t index : sheet_.surfaces) {
            for (std::size_t triangle = 0; triangle < surfaces[index].triangles.size(); ++triangle) {
                Outline outline = outlineOf(surfaces[index], triangle, side_);
                for (glm::dvec2& corner : outline) corner += 0.5;
                findSpans(outline, side_ + 1, spans);
                for (const Span& span : spans)
                    for (int x = span.first - 1; x <= span.last; ++x)
                        read[indexOf({x, span.row - 1})] = read[indexOf({x, span.row})] = true;
            }
        }
        return read;
    }

    const Sheet& sheet_;
    Plane& plane_;
    std::vector<bool> free_;
    int side_ = 0;
    std::vector<Cell> cells_;
};

/// A point of a seam. The weighted sum of its cells is the difference between its two sides.
struct Stitch {
    struct Tap {
        Cell* cell;
        float weight;
    };
    std::array<Tap, 8> taps{};
    glm::vec2 tension{0};
};

using MipLevels = std::map<std::size_t, MipLevel>; ///< By sheet.

void addStitches(const Seam& seam, MipLevels& levels, int side, std::vector<Stitch>& stitches) {
    const auto lengthOf = [](const Seam::Side& edge) { return glm::distance(edge.from, edge.to); };
    const float texels = std::max(lengthOf(seam.sides[0]), lengthOf(seam.sides[1])) * static_cast<float>(side);
    const int count = 1 + static_cast<int>(2 * texels);
    for (int point = 0; point < count; ++point) {
        Stitch stitch;
        bool parted = false; // A wall along a seam is how an artist keeps light out of a room.
        for (std::size_t which = 0; which < 2; ++which) {
            const Seam::Side& edge = seam.sides[which];
            MipLevel& level = levels.at(edge.sheet);
            const glm::vec2 uv = glm::mix(edge.from, edge.to, (static_cast<float>(point) + 0.5F) / count);
            parted = parted || level.isNearContact(uv);
            const glm::vec2 at = uv * static_cast<float>(side) - 0.5F;
            for (int tap = 0; tap < 4; ++tap) {
                const glm::vec2 cell = glm::floor(at) + glm::vec2(tap & 1, tap >> 1);
                const glm::vec2 nearness = 1.0F - glm::abs(at - cell);
                stitch.taps[4 * which + tap] = {&level.cellAt(cell), nearness.x * nearness.y * (which == 0 ? 1 : -1)};
            }
        }
        if (!parted) stitches.push_back(stitch);
    }
}

/// Tightens one stitch after another (Kaczmarz's method). The slack keeps the changes small where stitches disagree.
void tighten(std::vector<Stitch>& stitches) {
    constexpr int rounds = 24;
    constexpr float slack = 0.004F;
    for (int round = 0; round < rounds; ++round) {
        for (Stitch& stitch : stitches) {
            glm::vec2 gap = slack * stitch.tension;
            float yield = slack;
            for (const auto& [cell, weight] : stitch.taps) {
                gap += (cell->value + cell->change) * weight;
                // Several taps may read one cell, so this is a bound on how far the gap will close.
                yield += std::abs(weight) * cell->give * cell->give;
            }
            const glm::vec2 pull = -gap / yield;
            stitch.tension += pull;
            for (const auto& [cell, weight] : stitch.taps) cell->change += pull * (weight * cell->give * cell->give);
        }
    }
}

} // namespace

void stitch(std::span<const Surface> surfaces, std::span<const Sheet> sheets, std::span<const Seam> seams,
            std::span<Plane> planes) {
    MipLevels levels;
    for (const Seam& seam : seams)
        for (const Seam::Side& edge : seam.sides)
            levels.try_emplace(edge.sheet, sheets[edge.sheet], planes[edge.sheet]);

    for (int side = sheets.front().size; side >= 2; side /= 2) {
        for (auto& level : levels) level.second.begin(side);
        std::vector<Stitch> stitches;
        for (const Seam& seam : seams) addStitches(seam, levels, side, stitches);
        tighten(stitches);
        for (auto& level : levels) level.second.end(surfaces);
    }
}

} // namespace lacquer::bake
