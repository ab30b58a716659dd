#pragma once

// Which steps run, and how often: `if`, `repeat`, groups and `use`.

#include "reference/instance.hpp"

namespace lacquer::reference {

/// Runs the steps of a compositor that has been started. `writtenLater` has the keys of the targets that steps after it
/// in the chain could write.
void runCompositor(Instance& self, const Names& writtenLater);

} // namespace lacquer::reference
