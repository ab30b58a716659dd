#pragma once

#include "viewer/ui/widgets.hpp"

#include <span>

namespace lacquer::viewer {

/// A disc that tints red, green and blue, and keeps their mean. Hues lie as on a vectorscope, with red near the top. At
/// the rim, a channel is up to `reach` from the mean. A double click takes the tint away. True if it changed them.
bool colourWheel(std::span<double> rgb, double reach, float diameter);

} // namespace lacquer::viewer
