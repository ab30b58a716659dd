#pragma once

#include "flat/code.hpp"

namespace lacquer::flat {

/// The same code with only what GLSL has: each `Varying` is computed from the pixel's place, each `Texel` is a nearest
/// `Sample`, and nothing is `Pinned`. The textures stay in their order.
[[nodiscard]] Code lowered(const Code& code);

} // namespace lacquer::flat
