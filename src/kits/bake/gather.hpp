#pragma once

#include "bake/atlas.hpp"
#include "bake/tracer.hpp"

#include <lacquer/bake.hpp>

namespace lacquer::bake {

/// Traces until every texel has that many samples. `settings` leave nothing out. False if `progress` cancelled it.
bool gatherLight(std::span<const Surface> surfaces, const Tracer& tracer, const Settings& settings, int samples,
                 std::span<Sheet> sheets, const Progress& progress);

} // namespace lacquer::bake
