#pragma once

// What a pixel format, and a change of colour space, do to a colour.

#include "reference/range.hpp"

#include <lacquer/types.hpp>

namespace lacquer::reference {

enum class Encoding : std::uint8_t { Normalised, Srgb, Float, Unsigned, Signed, Depth };

struct FormatFacts {
    Encoding encoding = Encoding::Float;
    int channels = 4;
    std::array<int, 4> bits{}; ///< Of a float, those of its mantissa.

    [[nodiscard]] bool isColor() const { return encoding <= Encoding::Float; }
};

[[nodiscard]] const FormatFacts& factsOf(Format format);

/// What a target of this format reads as, after `color` was written to it.
[[nodiscard]] Color stored(const Color& color, Format format);
/// `color`, give or take `steps` of the format's levels: for what a device may compute in the format's own precision.
[[nodiscard]] Color withinSteps(const Color& color, Format format, double steps);
[[nodiscard]] Color converted(const Color& color, Space from, Space to);

/// Thrown for a value that a half float could not hold. What follows from infinities is left to the device.
struct Overflow {};

} // namespace lacquer::reference
