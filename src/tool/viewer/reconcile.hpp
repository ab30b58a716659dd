#pragma once

#include "stage/stage.hpp"

namespace lacquer::viewer {

/// As `Stage::replace`, but it first makes sure that the layout's files load: if a file that is running were broken
/// just now, the old views could not be put back.
void replace(stage::Stage& stage, RenderTarget& target, const LayoutDesc& layout);

/// Brings the stage to this layout with the least change, so that the uses that stay keep their history, and their
/// last good shaders if their files are broken just now. Values that no longer fit their params are passed over.
/// Throws Error, perhaps with only a part done.
void reconcile(stage::Stage& stage, RenderTarget& target, const LayoutDesc& layout);

} // namespace lacquer::viewer
