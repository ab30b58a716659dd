#pragma once

#include "bake/patch.hpp"
#include "bake/tracer.hpp"

namespace lacquer::bake {

/// Where something solid stands on a surface, the average over a texel would carry light or darkness past it. This
/// gives the one spot from which such a texel is sampled instead, and nothing for any other texel.
///
/// Beside a wall, that is the texel's middle. Just inside a closed solid, such as a crate on a floor, it is the nearest
/// point outside: nobody sees that texel, but filtering would draw its darkness as a rim round the crate.
[[nodiscard]] std::optional<Spot> spotAtContact(const Tracer& tracer, const Patch& patch);

} // namespace lacquer::bake
