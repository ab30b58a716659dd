#pragma once

#include "flat/costs.hpp"

namespace lacquer::flat {

/// The conditions under which a node is needed, outermost first: a boolean node, and what it must be.
using Conditions = std::vector<std::pair<Ref, bool>>;

/// Flat code has no branches, but a device can still skip what only one side of a `Select` needs. This finds such work,
/// where there is enough of it. Each condition comes before the nodes that it guards.
[[nodiscard]] Table<Ref, Conditions> findBranches(const Code& code, const Costs& costs);

} // namespace lacquer::flat
