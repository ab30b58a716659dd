#pragma once

#include "import/params.hpp"

namespace lacquer::importing {

/// Adds a target of one texel of `r32i` and the step that fills it, and gives the input that reads it. It counts the
/// frames that the effect has drawn, which is not the host's frame number. It starts again from 0 when the effect's
/// history is cleared, since shaders fill their buffers in frame 0. No param may be named `historyValid`.
[[nodiscard]] JsonOut addFrameCounter(Bundle& bundle, Params& params, JsonOut& targets, JsonOut& steps);

} // namespace lacquer::importing
