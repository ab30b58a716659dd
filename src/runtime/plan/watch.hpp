#pragma once

#include "plan/graph.hpp"

namespace lacquer::plan {

/// Has the latch open again when what decides the node's result changes: the params that it and the nodes before it
/// use, or those nodes themselves, as after a condition flips or a file is reloaded. Time is left out, and so are the
/// steps of any other use than `use`, if that is given.
void watchBehind(const Graph& graph, int node, std::optional<int> use, Latch& latch);

} // namespace lacquer::plan
