#pragma once

#include "cli/command.hpp"

#include <lacquer/compare.hpp>

namespace lacquer::cli {

/// The options that `compare` and `test` share.
struct ToleranceArguments {
    std::optional<double> levels;
    std::optional<int> pixels;
    std::optional<double> flip;

    [[nodiscard]] std::vector<Option> options() {
        return {
            {.names = "--levels",
             .value = &levels,
             .help = "How far any channel may be off, of 255 (default 2); 0 asks for equal frames",
             .valueName = "N",
             .min = 0,
             .max = 255},
            {.names = "--pixels",
             .value = &pixels,
             .help = "How many pixels may be off by any amount (default 0)",
             .valueName = "N",
             .min = 0},
            {.names = "--flip",
             .value = &flip,
             .help = "Also fail above this mean FLIP error",
             .valueName = "MEAN",
             .min = 0,
             .max = 1},
        };
    }

    /// Overrides what was given.
    void apply(regress::Tolerance& tolerance) const {
        if (levels) tolerance.levels = *levels;
        if (pixels) tolerance.pixels = static_cast<std::size_t>(*pixels);
        if (flip) tolerance.flip = flip;
    }
};

} // namespace lacquer::cli
