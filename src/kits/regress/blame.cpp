#include "regress/pixels.hpp"
#include "regress/records.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <span>

namespace lacquer::regress {
namespace {

using State = StepOutcome::State;

/// How far a step may move and still count as the same. Levels are 255ths of the step's own range.
struct Allowance {
    float meanLevels;
    float sampleLevels;
    float edgePixels; ///< In one cell, that another rasteriser may cover differently.
    int cells;        ///< That may be past the above.
};

constexpr Allowance sameDevice{.meanLevels = 0.4F, .sampleLevels = 1.5F, .edgePixels = 0, .cells = 0};
constexpr Allowance otherDevice{.meanLevels = 1.25F, .sampleLevels = 4, .edgePixels = 1.5F, .cells = 2};

float largest(const glm::vec4& value) {
    const glm::vec4 size = glm::abs(value);
    return std::max({size.r, size.g, size.b, size.a});
}

/// One level. It is smaller for a step of small values, such as velocities.
float levelOf(const StepRecord& record) {
    float range = 1.F / 8;
    for (const Cell& cell : record.cells)
        for (const auto& value : {cell.mean, cell.sample})
            range = std::max(range, largest(unpack(value) * glm::vec4(1, 1, 1, 0)));
    return std::min(range, 1.F) / 255;
}

class Judge {
public:
    Judge(const Allowance& allowance, const Mask& mask, Extent frame)
        : allowance_(allowance), mask_(mask), frame_(frame) {}

    [[nodiscard]] StepOutcome outcome(const StepRecord& expected, const StepRecord& actual) const {
        StepOutcome result = actual.about;
        const bool sameShape = expected.size == actual.size && (expected.about.nanPixels > 0) == (result.nanPixels > 0);
        const float level = levelOf(expected);
        bool glaring = false;
        for (std::size_t index = 0; index < actual.cells.size() && expected.hash != actual.hash; ++index) {
            const Cell& was = expected.cells[index];
            const Cell& is = actual.cells[index];
            const auto area = static_cast<float>(pixelCount(cellRect(index, actual.size).size()));
            const float edges = std::min(allowance_.edgePixels * 255 / area, 4.F);
            const float mean = largest(unpack(was.mean) - unpack(is.mean)) / (level * (allowance_.meanLevels + edges));
            const float sample = largest(unpack(was.sample) - unpack(is.sample)) / (level * allowance_.sampleLevels);
            if ((mean <= 1 && (sample <= 1 || was.place != is.place)) || isMasked(actual, index)) continue;
            result.changedCells |= std::uint64_t{1} << index;
            glaring = glaring || mean > 4;
        }
        const bool changed = !sameShape || glaring || std::popcount(result.changedCells) > allowance_.cells;
        result.state = changed ? State::Changed : State::Same;
        return result;
    }

private:
    [[nodiscard]] bool isMasked(const StepRecord& step, std::size_t cell) const {
        if (mask_.empty() || step.targetSize != frame_) return false;
        const Rect rect = cellRect(cell, step.viewport.size());
        const int left = step.viewport.x + rect.x;
        const int bottom = step.viewport.y + rect.y;
        for (int y = std::max(bottom, 0); y < std::min(bottom + rect.height, frame_.height); ++y)
            for (int x = std::max(left, 0); x < std::min(left + rect.width, frame_.width); ++x)
                if (mask_.covers(x, y, frame_)) return true;
        return false;
    }

    Allowance allowance_;
    const Mask& mask_;
    Extent frame_;
};

bool holds(std::span<const StepRecord> steps, const StepRecord& step) {
    return std::ranges::any_of(steps, [&](const StepRecord& other) { return other.sameStep(step); });
}

} // namespace

Blame blame(const Records& baseline, const Records& actual, const Mask& mask, Extent frame) {
    const bool exact = baseline.device == actual.device;
    const Judge judge(exact ? sameDevice : otherDevice, mask, frame);
    Blame result;
    std::optional<std::size_t> firstUnequal;
    const auto add = [&](StepOutcome outcome, State state) {
        if (state != State::Same && !result.firstChange) result.firstChange = result.steps.size();
        outcome.state = state;
        result.steps.push_back(std::move(outcome));
    };

    std::span<const StepRecord> were = baseline.steps;
    std::span<const StepRecord> are = actual.steps;
    while (!were.empty() || !are.empty()) {
        const bool gone = !were.empty() && !holds(are, were.front());
        const bool fresh = !are.empty() && !holds(were, are.front());
        if (gone && !fresh) {
            add(were.front().about, State::Dropped);
            were = were.subspan(1);
        } else if (fresh && !gone) {
            add(are.front().about, holds(baseline.steps, are.front()) ? State::Moved : State::Added);
            are = are.subspan(1);
        } else { // The same step, or one in its place: a new name alone is no change.
            const StepOutcome outcome = judge.outcome(were.front(), are.front());
            const bool moved = !gone && !were.front().sameStep(are.front());
            if (!firstUnequal && were.front().hash != are.front().hash) firstUnequal = result.steps.size();
            add(outcome, moved ? State::Moved : outcome.state);
            were = were.subspan(1);
            are = are.subspan(1);
        }
    }
    // Damage can be too small to move a cell, but one device repeats itself exactly.
    if (!result.firstChange && exact && mask.empty() && firstUnequal) {
        result.firstChange = firstUnequal;
        result.steps[*firstUnequal].state = State::Changed;
    }
    return result;
}

} // namespace lacquer::regress
