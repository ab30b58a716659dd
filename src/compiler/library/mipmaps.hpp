#pragma once

#include <lacquer/image.hpp>

namespace lacquer::library {

/// The levels below a 2D picture, down to one texel, each scaled from the one before as a `mipmaps` step would do it.
/// A driver's own levels skip texels at odd sizes, and let transparent colour bleed.
[[nodiscard]] std::vector<Image> mipmapsOf(const Image& picture, Space readAs);

} // namespace lacquer::library
