#pragma once

#include "bake/gutters.hpp"
#include "bake/seams.hpp"

namespace lacquer::bake {

/// Changes the sheets' planes so that filtering gives both sides of each seam the same value, in the map itself and in
/// the mipmaps that a viewer will average from it.
void stitch(std::span<const Surface> surfaces, std::span<const Sheet> sheets, std::span<const Seam> seams,
            std::span<Plane> planes);

} // namespace lacquer::bake
