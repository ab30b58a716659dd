// Each seam asks that two bilinear lookups agree, which is a least-squares problem in the texels that they read:
// Sylvan, "Fixing Texture Seams With Linear Least-Squares" (2014). Here all the mip levels are solved together. A file
// holds only the finest, so the others are steered through the gutters, which the finest does not read.

#include "bake/stitch.hpp"

#include "bake/raster.hpp"
#include "bake/tighten.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace lacquer::bake {
namespace {

/// One sheet, seen at one mip level after another. It adds the cells that stitches read to a list that sheets share.
class Pyramid {
public:
    Pyramid(const Sheet& sheet, Plane& plane, std::vector<Cell>& cells)
        : sheet_(sheet), plane_(plane), cells_(cells), owners_(plane.size(), none) {}

    void beginLevel(int side) {
        side_ = side;
        cellOfSlot_.assign(static_cast<std::size_t>(side) * side, none);
    }

    /// Beyond the edge it is the last one, as the map's sampler clamps.
    [[nodiscard]] std::uint32_t cellAt(const glm::ivec2& at) {
        std::uint32_t& index = cellOfSlot_[slotOf(at)];
        if (index != none) return index;
        const glm::ivec2 within = glm::clamp(at, 0, side_ - 1);
        const glm::ivec2 first = (within * sheet_.size + side_ - 1) / side_;
        const glm::ivec2 end = ((within + 1) * sheet_.size + side_ - 1) / side_;
        glm::dvec2 sum(0);
        for (int y = first.y; y < end.y; ++y)
            for (int x = first.x; x < end.x; ++x) sum += plane_[y * sheet_.size + x];
        const auto count = static_cast<double>((end.x - first.x) * (end.y - first.y));

        // What was measured yields less than the gutter does, and the more of a texel was measured, the less.
        const Texel* texel = side_ == sheet_.size ? texelAt(first) : nullptr;
        const float stiffness = texel != nullptr ? glm::mix(0.01F, 0.1F, texel->coverage / 255.0F) : 0.003F;
        index = static_cast<std::uint32_t>(cells_.size());
        cells_.push_back({.value = sum / count, .texels = static_cast<float>(count), .stiffness = stiffness});
        orphans_.push_back({index, (first + end) / 2});
        return index;
    }

    [[nodiscard]] bool isNearContact(const glm::vec2& uv) const {
        const glm::ivec2 at = glm::clamp(glm::ivec2(uv * static_cast<float>(sheet_.size)), 0, sheet_.size - 1);
        for (int y = std::max(at.y - 1, 0); y <= at.y; ++y)
            for (int x = std::max(at.x - 1, 0); x <= at.x; ++x)
                if (const Texel* texel = texelAt({x, y}); texel != nullptr && texel->contact == Contact::Near)
                    return true;
        return false;
    }

    /// Gives this level's cells the finer cells and the free texels that lie in them. A texel that the level reads
    /// away from any seam must stay as it is.
    void endLevel(std::span<const Surface> surfaces) {
        std::erase_if(orphans_, [&](const Orphan& orphan) {
            const std::uint32_t holder = cellOfSlot_[slotOf(orphan.middle * side_ / sheet_.size)];
            if (holder == none || holder == orphan.cell) return false;
            cells_[orphan.cell].parent = holder;
            return true;
        });
        const std::vector<bool> read = slotsRead(surfaces);
        std::vector<std::size_t> lineOf(sheet_.size);
        for (int at = 0; at < sheet_.size; ++at) lineOf[at] = at * side_ / sheet_.size;
        auto owner = owners_.begin();
        for (const std::size_t row : lineOf) {
            for (const std::size_t column : lineOf) {
                const std::size_t slot = row * side_ + column;
                if (*owner == none) *owner = cellOfSlot_[slot] == none && read[slot] ? fixed : cellOfSlot_[slot];
                ++owner;
            }
        }
    }

    /// Calls `visit(cell, value)` for each texel that is a cell's own.
    template <class Visit>
    void forEachOwned(Visit visit) const {
        for (std::size_t place = 0; place < owners_.size(); ++place)
            if (owners_[place] < fixed) visit(cells_[owners_[place]], plane_[place]);
    }

private:
    static constexpr std::uint32_t none = ~0U;
    static constexpr std::uint32_t fixed = none - 1;

    /// A cell that has no parent yet.
    struct Orphan {
        std::uint32_t cell;
        glm::ivec2 middle; ///< In the map's texels.
    };

    /// A slot is the place of a texel of the present level.
    [[nodiscard]] std::size_t slotOf(const glm::ivec2& at) const {
        return static_cast<std::size_t>(std::clamp(at.y, 0, side_ - 1)) * side_ + std::clamp(at.x, 0, side_ - 1);
    }

    [[nodiscard]] const Texel* texelAt(const glm::ivec2& at) const {
        const auto place = static_cast<std::uint32_t>(at.y * sheet_.size + at.x);
        const auto found = std::ranges::lower_bound(sheet_.texels, place, {}, &Texel::place);
        return found != sheet_.texels.end() && found->place == place ? &*found : nullptr;
    }

    /// Those that bilinear filtering reads, anywhere on an island.
    [[nodiscard]] std::vector<bool> slotsRead(std::span<const Surface> surfaces) const {
        std::vector<bool> read(cellOfSlot_.size());
        // Shifted by half a slot, a point's slot is the last of the four that it reads.
        std::vector<Span> spans;
        for (const std::size_t index : sheet_.surfaces) {
            for (std::size_t triangle = 0; triangle < surfaces[index].triangles.size(); ++triangle) {
                Outline outline = outlineOf(surfaces[index], triangle, side_);
                for (glm::dvec2& corner : outline) corner += 0.5;
                findSpans(outline, side_ + 1, spans);
                for (const Span& span : spans)
                    for (int x = span.first - 1; x <= span.last; ++x)
                        read[slotOf({x, span.row - 1})] = read[slotOf({x, span.row})] = true;
            }
        }
        return read;
    }

    const Sheet& sheet_;
    Plane& plane_;
    std::vector<Cell>& cells_;
    std::vector<std::uint32_t> owners_; ///< For each texel: its cell, `fixed`, or `none` while no level has read it.
    std::vector<Orphan> orphans_;
    int side_ = 0;
    std::vector<std::uint32_t> cellOfSlot_;
};

using Pyramids = std::map<std::size_t, Pyramid>; ///< By sheet.

/// A few for each texel of the level that the seams pass, however many edges they have there.
void addStitches(std::span<const Seam> seams, Pyramids& pyramids, int side, float strength,
                 std::vector<Stitch>& stitches) {
    constexpr float perTexel = 3;
    const float steps = perTexel * static_cast<float>(side);
    std::set<std::array<int, 6>> seen;
    for (const auto& [sides] : seams) {
        const auto lengthOf = [](const Seam::Side& edge) { return glm::distance(edge.from, edge.to); };
        const int count = 1 + static_cast<int>(std::max(lengthOf(sides[0]), lengthOf(sides[1])) * steps);
        for (int point = 0; point <= count; ++point) {
            const float share = static_cast<float>(point) / static_cast<float>(count);
            const std::array uvs{glm::mix(sides[0].from, sides[0].to, share),
                                 glm::mix(sides[1].from, sides[1].to, share)};
            const glm::ivec4 place(uvs[0] * steps, uvs[1] * steps);
            if (!seen.insert({static_cast<int>(sides[0].sheet), static_cast<int>(sides[1].sheet), place.x, place.y,
                              place.z, place.w})
                     .second)
                continue;
            // A wall along a seam is how an artist keeps light out of a room.
            if (pyramids.at(sides[0].sheet).isNearContact(uvs[0]) || pyramids.at(sides[1].sheet).isNearContact(uvs[1]))
                continue;

            Stitch& stitch = stitches.emplace_back(Stitch{.strength = strength});
            for (std::size_t which = 0; which < 2; ++which) {
                const glm::vec2 at = uvs[which] * static_cast<float>(side) - 0.5F;
                for (int tap = 0; tap < 4; ++tap) {
                    const glm::vec2 corner = glm::floor(at) + glm::vec2(tap & 1, tap >> 1);
                    const glm::vec2 nearness = 1.0F - glm::abs(at - corner);
                    stitch.taps[4 * which + tap] = {pyramids.at(sides[which].sheet).cellAt(corner),
                                                    nearness.x * nearness.y * (which == 0 ? 1.0F : -1.0F)};
                }
            }
        }
    }
}

} // namespace

void stitch(std::span<const Surface> surfaces, std::span<const Sheet> sheets, std::span<const Seam> seams,
            std::span<Plane> planes) {
    std::vector<Cell> cells;
    Pyramids pyramids;
    for (const Seam& seam : seams)
        for (const Seam::Side& edge : seam.sides)
            pyramids.try_emplace(edge.sheet, sheets[edge.sheet], planes[edge.sheet], cells);

    std::vector<Stitch> stitches;
    float strength = 1;
    for (int side = sheets.front().size; side >= 2; side /= 2) {
        const std::size_t known = cells.size();
        for (auto& each : pyramids) each.second.beginLevel(side);
        addStitches(seams, pyramids, side, strength, stitches);
        for (auto& each : pyramids) each.second.endLevel(surfaces);
        for (Cell& cell : std::span(cells).subspan(known)) cell.stiffness *= strength;
        strength /= 4; // A level is shown on a quarter of the pixels of the one before.
    }

    const auto forEachOwned = [&](auto visit) {
        for (const auto& each : pyramids) each.second.forEachOwned(visit);
    };
    forEachOwned([](Cell& cell, const glm::vec2& value) { cell.ownMean += (value - cell.ownMean) / ++cell.own; });
    tighten(cells, stitches);
    // Each texel goes the same share of its way to black or to white, so that none passes them.
    forEachOwned([](const Cell& cell, glm::vec2& value) {
        for (int channel = 0; channel < 2; ++channel) {
            const float shift = cell.shift[channel];
            const float goal = shift > 0 ? 1 : 0;
            if (shift != 0) value[channel] = glm::mix(value[channel], goal, shift / (goal - cell.ownMean[channel]));
        }
    });
}

} // namespace lacquer::bake
