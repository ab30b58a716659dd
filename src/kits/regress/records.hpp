#pragma once

// What is kept of each step beside a baseline: enough to tell later which step changed.

#include "regress/ingredients.hpp"

#include <array>

namespace lacquer::regress {

inline constexpr int gridSide = 6;

/// A cell's mean shows a change of tone. Its sample, taken at its sharpest edge, shows a shift or a blur.
/// Numbers are half floats, on a logarithm beyond 1.
struct Cell {
    std::array<std::uint16_t, 4> mean{};
    std::array<std::uint16_t, 4> sample{};
    std::array<std::uint16_t, 2> place{}; ///< The sample's pixel.
};

struct StepRecord {
    StepOutcome about{};
    Extent size{};
    std::uint64_t hash = 0; ///< Of every pixel.
    std::array<Cell, gridSide * gridSide> cells{};
    Rect viewport{};     ///< Not saved.
    Extent targetSize{}; ///< Not saved.

    [[nodiscard]] bool sameStep(const StepRecord& other) const {
        return about.frame == other.about.frame && about.view == other.about.view && about.step == other.about.step &&
               about.target == other.about.target;
    }
};

struct Records {
    std::string device{};
    std::uint64_t picture = 0; ///< The hash of the baseline that these belong to.
    Recipe recipe{};           ///< Empty in the records of early versions.
    std::vector<StepRecord> steps{};
};

/// The pixels of one cell. In a small picture, cells overlap.
[[nodiscard]] Rect cellRect(std::size_t cell, Extent size);
/// Fills in what a record says of the pixels. Samples are taken where `like` has them, if it is of that size.
void summarize(const Image& image, const StepRecord* like, StepRecord& record);
[[nodiscard]] glm::vec4 unpack(const std::array<std::uint16_t, 4>& halves);

[[nodiscard]] std::string recordsToJson(const Records& records);
/// Throws Error.
[[nodiscard]] Records parseRecords(std::string bytes, const std::string& path);

struct Blame {
    std::vector<StepOutcome> steps{}; ///< Those that ran, and those that were dropped.
    std::optional<std::size_t> firstChange{};
};

/// Finds the first step that left the baseline. On another device than the baseline's, it allows for noise.
[[nodiscard]] Blame blame(const Records& baseline, const Records& actual, const Mask& mask, Extent frame);

} // namespace lacquer::regress
