#include <lacquer/types.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer {

Rect Viewport::pixels(Extent target) const {
    const auto edge = [](double fraction, int side) {
        const double at = std::floor(fraction * side + 0.5 + 1e-6);
        return std::isnan(at) ? 0 : static_cast<int>(std::clamp(at, -1e9, 1e9));
    };
    const int x = edge(left, target.width);
    const int y = edge(bottom, target.height);
    return {x, y, edge(left + width, target.width) - x, edge(bottom + height, target.height) - y};
}

double srgbToLinear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linearToSrgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

} // namespace lacquer
