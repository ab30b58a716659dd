// Projected gradient descent with momentum: Beck and Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm"
// (2009). Each cell has its own step, so that coarse levels settle as quickly as fine ones.

#include "bake/tighten.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <vector>

namespace lacquer::bake {
namespace {

/// Each cell's amount becomes the sum over it and the cells in it.
template <class Amount>
void addToParents(std::span<const Cell> cells, std::vector<Amount>& amounts) {
    for (std::size_t index = 0; index < cells.size(); ++index)
        if (const auto parent = cells[index].parent) amounts[*parent] += amounts[index];
}

/// Each cell's amount is spread over its texels. It becomes what a texel has from it and from the cells that hold it.
template <class Amount>
void spreadToTexels(std::span<const Cell> cells, std::vector<Amount>& amounts) {
    for (std::size_t index = cells.size(); index-- > 0;) {
        amounts[index] /= cells[index].texels;
        if (const auto parent = cells[index].parent) amounts[index] += amounts[*parent];
    }
}

/// For each cell, a bound on how steeply the cost curves with its shift, for each of its own texels.
std::vector<float> curvatures(std::span<const Cell> cells, std::span<const Stitch> stitches) {
    std::vector<float> movable;
    std::vector<float> curvature;
    for (const Cell& cell : cells) {
        movable.push_back(cell.own);
        curvature.push_back(cell.stiffness);
    }
    addToParents(cells, movable);
    for (const Stitch& stitch : stitches)
        for (const auto& [cell, weight] : stitch.taps) curvature[cell] += 2 * stitch.strength * std::abs(weight);
    for (std::size_t index = 0; index < cells.size(); ++index) curvature[index] *= movable[index] / cells[index].texels;
    spreadToTexels(cells, curvature);
    return curvature;
}

/// For each cell, the furthest that it may shift: its value may change by a few times what the light varies by round
/// its stitches. So where the light is even, a coarser level's gap draws no rim in this one.
std::vector<glm::vec2> furthestShifts(std::span<const Cell> cells, std::span<const Stitch> stitches) {
    constexpr float overshoot = 4;
    std::vector<glm::vec2> furthest(cells.size(), glm::vec2(0));
    for (const Stitch& stitch : stitches) {
        glm::vec2 low(1);
        glm::vec2 high(0);
        for (const Stitch::Tap& tap : stitch.taps) {
            low = glm::min(low, cells[tap.cell].value);
            high = glm::max(high, cells[tap.cell].value);
        }
        for (const Stitch::Tap& tap : stitch.taps) furthest[tap.cell] = glm::max(furthest[tap.cell], high - low);
    }
    for (std::size_t index = 0; index < cells.size(); ++index)
        furthest[index] *= overshoot * cells[index].texels / std::max(cells[index].own, 1.0F);
    return furthest;
}

} // namespace

void tighten(std::span<Cell> cells, std::span<const Stitch> stitches) {
    constexpr int rounds = 80;
    // A wider gap pulls less and less. Mostly it lies where islands share a cell, and no pull would close it.
    constexpr float widestGap = 0.07F;
    const std::vector<float> curvature = curvatures(cells, stitches);
    const std::vector<glm::vec2> furthest = furthestShifts(cells, stitches);
    std::vector<glm::vec2> ahead(cells.size(), glm::vec2(0)); // The shifts, carried on by their momentum.
    std::vector<glm::vec2> values(cells.size());
    std::vector<glm::vec2> slopes(cells.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < cells.size(); ++index) values[index] = ahead[index] * cells[index].own;
        addToParents(cells, values);
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const glm::vec2 change = values[index] / cells[index].texels;
            slopes[index] = change * cells[index].stiffness;
            values[index] = cells[index].value + change;
        }
        for (const Stitch& stitch : stitches) {
            glm::vec2 gap(0);
            for (const auto& [cell, weight] : stitch.taps) gap += values[cell] * weight;
            const glm::vec2 pull = gap * stitch.strength / (1.0F + gap * gap / (widestGap * widestGap));
            for (const auto& [cell, weight] : stitch.taps) slopes[cell] += pull * weight;
        }
        spreadToTexels(cells, slopes);

        const float momentum = static_cast<float>(round) / static_cast<float>(round + 3);
        for (std::size_t index = 0; index < cells.size(); ++index) {
            Cell& cell = cells[index];
            if (cell.own == 0) continue;
            const glm::vec2 shift =
                glm::clamp(ahead[index] - slopes[index] / curvature[index], -glm::min(furthest[index], cell.ownMean),
                           glm::min(furthest[index], 1.0F - cell.ownMean));
            ahead[index] = shift + (shift - cell.shift) * momentum;
            cell.shift = shift;
        }
    }
}

} // namespace lacquer::bake
