#pragma once

// Reading surfaces: resolving, single taps, and the manual's "Scaling".

#include "reference/buffer.hpp"

#include <lacquer/compositor.hpp>

namespace lacquer::reference {

/// With one sample: colour is averaged, and depth and integers take sample 0.
[[nodiscard]] Surface resolved(const Surface& surface);

/// One tap of a surface that has one sample.
[[nodiscard]] Color tap(const Surface& surface, glm::dvec2 uv, const Sampling& sampling);

/// The picture at another size and in another space, not yet rounded to any format. The filter `Linear` means the box.
[[nodiscard]] Surface scaled(const Picture& picture, Extent size, Space space, const Sampling& sampling = {});

/// Replaces every sample of `target` with the picture, scaled and converted.
void fill(Surface& target, Space space, const Picture& picture, const Sampling& sampling = {});

/// Level 0 of each layer, with all the levels below it.
[[nodiscard]] Buffer withDriversMipmaps(const Buffer& buffer);

} // namespace lacquer::reference
