#pragma once

#include "plan/view_input.hpp"

namespace lacquer::plan {

/// The chain as its params now stand, with its uses, repeats, layers and levels written out. Throws Error.
[[nodiscard]] Graph lower(const ViewInput& view, const Planner& planner);

} // namespace lacquer::plan
