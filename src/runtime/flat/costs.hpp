#pragma once

#include "flat/code.hpp"

namespace lacquer::flat {

/// What things cost on one kind of device, for each pixel, in additions. docs/specialising.md says how they were found.
struct Costs {
    double division = 0;           ///< Or a square root.
    double special = 0;            ///< An exponential or a logarithm.
    double series = 0;             ///< A sine.
    double tap = 0;                ///< One texel of at most four bytes.
    double wideTap = 0;            ///< One of more.
    double filtering = 0;          ///< A bilinear tap costs this many nearest ones.
    double filteringAtBorders = 0; ///< The same, if it wraps to a border.
    double write = 0;              ///< One texel of a table.
    double largeWrite = 0; ///< One of a table that is too large to stay in the cache, and is slower to read too.
    double pass = 0;       ///< For the whole pass, whatever its size.
    double branch = 0;     ///< Less work than this is not worth skipping.

    /// llvmpipe, which runs eight pixels at a time, and filters in software.
    [[nodiscard]] static Costs processor();
    [[nodiscard]] static Costs graphicsCard();

    [[nodiscard]] double of(const Code& code, const Node& node) const;
    /// For each pixel.
    [[nodiscard]] double of(const Code& code) const;
};

} // namespace lacquer::flat
