#pragma once

#include "bake/atlas.hpp"

namespace lacquer::bake {

/// The sky's and the sun's share for every texel of a map, along the rows from the top left.
using Plane = std::vector<glm::vec2>;

/// A texel with no samples takes the value of the nearest that has some. So the map has no background, which
/// filtering and mipmaps would mix into the islands.
[[nodiscard]] Plane filledPlane(const Sheet& sheet);

} // namespace lacquer::bake
