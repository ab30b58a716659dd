#pragma once

#include "regress/pixels.hpp"

#include <lacquer/compare.hpp>

namespace lacquer::regress {

/// Measures exact differences, and tells damage from noise. Fills all of a comparison but `flip`.
[[nodiscard]] Comparison findDamage(const FramePair& frames, const Tolerance& tolerance);

/// As "1 pixel" or "9 pixels".
[[nodiscard]] inline std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace lacquer::regress
