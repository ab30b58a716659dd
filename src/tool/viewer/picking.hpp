#pragma once

#include "stage/stage.hpp"

namespace lacquer::viewer {

/// The number in `scene.ids` at that place in the view, as of the last frame, in which the view had that size. A
/// picture has no objects, and gives 0. Throws Error.
[[nodiscard]] int objectAt(stage::Stage& stage, RenderView& view, Extent size, glm::vec2 uv);

} // namespace lacquer::viewer
