#pragma once

#include <vector>

namespace lacquer::regress {

/// One axis of a separable filter: an odd number of weights.
using Kernel = std::vector<float>;

/// FLIP's filters at one viewing distance.
struct FlipFilters {
    explicit FlipFilters(double pixelsPerDegree);

    // The eye's contrast sensitivity. That for blue-yellow is a sum of two Gaussians.
    Kernel luminance, redGreen, blueYellowWide, blueYellowNarrow;
    // A Gaussian and its first two derivatives, which find edges and points.
    Kernel smooth, edge, point;
    int radius = 0; ///< Of the widest.
};

} // namespace lacquer::regress
