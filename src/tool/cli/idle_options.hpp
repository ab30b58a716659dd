#pragma once

#include "stage/stage.hpp"

namespace lacquer::cli {

/// A warning for each of the options that changes nothing in the views that the stage has built from them. They are no
/// errors, since a script may give the same options to many chains.
[[nodiscard]] Diagnostics idleOptions(const stage::Options& options, const stage::Stage& stage, double timeSeconds);

} // namespace lacquer::cli
