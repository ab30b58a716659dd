#pragma once

// What a colourist reads a picture by. Both plot sRGB levels, with red, green and blue laid over one another, so that
// where the three agree the plot is white.

#include <lacquer/image.hpp>

namespace lacquer::viewer {

struct Scopes {
    Image histogram; ///< Levels run across, and the height is how many pixels have each.
    Image
        waveform; ///< The picture's columns run across, levels run up, and the brightness is how many pixels are there.
};

/// From an even grid of the picture's pixels, which must be in sRGB. They are not averaged, since that would hide the
/// darkest and the brightest.
[[nodiscard]] Scopes measureScopes(const Image& picture);

} // namespace lacquer::viewer
