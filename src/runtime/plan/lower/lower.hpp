#pragma once

#include "plan/view_input.hpp"

namespace lacquer::plan {

/// What a condition that follows the time becomes.
enum class TimeConditions : std::uint8_t {
    Regions, ///< Where it can. The plan then holds whatever the condition comes to.
    Guards,
};

/// The chain as its params now stand, with its uses, repeats, layers and levels written out. Throws Error.
[[nodiscard]] Graph lower(const ViewInput& view, const Planner& planner, TimeConditions timeConditions);

} // namespace lacquer::plan
