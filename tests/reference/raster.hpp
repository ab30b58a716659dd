#pragma once

// What happens to a fragment after its shader: the stencil and depth tests, blending, and the channel mask.

#include "reference/buffer.hpp"

#include <lacquer/compositor.hpp>

#include <functional>

namespace lacquer::reference {

/// What a shader makes of one pixel.
struct Fragment {
    std::array<Color, 2> colors{};
    Range depth = 1;
    bool discarded = false;
};

/// Where and how a draw writes.
struct Canvas {
    std::vector<Surface*> colors{};
    Surface* depth = nullptr;
    Rect area{}; ///< What lies outside the surfaces is cropped.
    Blend blend{};
    std::string channels = "rgba";
    Compare depthTest = Compare::Always;
    bool writesDepth = false;
    std::optional<StencilDesc> stencil{};
    bool backFacing = false;
    unsigned sampleMask = ~0U; ///< Counts only on a multisampled surface.

    [[nodiscard]] const Surface& first() const { return colors.empty() ? *depth : *colors[0]; }
};

/// The pixels that these fractions of a surface cover.
[[nodiscard]] Rect pixelsOf(const Viewport& fractions, Extent size);

void draw(const Canvas& canvas, const std::function<Fragment(int x, int y)>& shade);

} // namespace lacquer::reference
