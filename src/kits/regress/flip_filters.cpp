// Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020), sections 4.1.1 and 4.2.1.

#include "regress/flip_filters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace lacquer::regress {
namespace {

using std::numbers::pi;

template <class Weight>
Kernel sampled(int radius, Weight weight) {
    Kernel kernel;
    for (int x = -radius; x <= radius; ++x) kernel.push_back(static_cast<float>(weight(x)));
    return kernel;
}

double sum(const Kernel& kernel) { return std::accumulate(kernel.begin(), kernel.end(), 0.0); }

/// Scaled, and less the outer weights that a float could not feel.
Kernel divided(Kernel kernel, double divisor) {
    for (float& weight : kernel) weight = static_cast<float>(weight / divisor);
    while (kernel.front() < 1e-8F) kernel = Kernel(kernel.begin() + 1, kernel.end() - 1);
    return kernel;
}

Kernel normalized(const Kernel& kernel) { return divided(kernel, sum(kernel)); }

/// The positive weights sum to 1, and the negative ones to -1.
Kernel balanced(Kernel kernel) {
    double positive = 0;
    double negative = 0;
    for (const float weight : kernel) (weight > 0 ? positive : negative) += std::abs(weight);
    for (float& weight : kernel)
        if (weight != 0) weight = static_cast<float>(weight / (weight > 0 ? positive : negative));
    return kernel;
}

} // namespace

FlipFilters::FlipFilters(double pixelsPerDegree) {
    constexpr double widestSpread = 0.04;
    const int colourRadius = static_cast<int>(std::ceil(3 * std::sqrt(widestSpread / (2 * pi * pi)) * pixelsPerDegree));
    const auto sensitivity = [&](double gain, double spread) {
        const double peak = std::sqrt(gain * std::sqrt(pi / spread)); // Each axis applies the root of it.
        return sampled(colourRadius,
                       [&](int x) { return peak * std::exp(-std::pow(pi * x / pixelsPerDegree, 2) / spread); });
    };
    luminance = normalized(sensitivity(1, 0.0047));
    redGreen = normalized(sensitivity(1, 0.0053));
    const Kernel wide = sensitivity(34.1, widestSpread);
    const Kernel narrow = sensitivity(13.5, 0.025);
    blueYellowWide = divided(wide, std::hypot(sum(wide), sum(narrow)));
    blueYellowNarrow = divided(narrow, std::hypot(sum(wide), sum(narrow)));

    const double deviation = 0.5 * 0.082 * pixelsPerDegree;
    const int featureRadius = static_cast<int>(std::ceil(3 * deviation));
    const auto gaussian = [&](int x) { return std::exp(-x * x / (2 * deviation * deviation)); };
    smooth = normalized(sampled(featureRadius, gaussian));
    edge = balanced(sampled(featureRadius, [&](int x) { return -x * gaussian(x); }));
    point =
        balanced(sampled(featureRadius, [&](int x) { return (x * x / (deviation * deviation) - 1) * gaussian(x); }));
    radius = std::max(colourRadius, featureRadius);
}

} // namespace lacquer::regress
