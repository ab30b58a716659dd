#pragma once

#include "regress/frame_pair.hpp"

#include <lacquer/compare.hpp>

namespace lacquer::regress {

/// Measures exact differences, and tells damage from noise. Fills all of a comparison but `flip`.
[[nodiscard]] Comparison findDamage(const FramePair& frames, const Tolerance& tolerance);

} // namespace lacquer::regress
