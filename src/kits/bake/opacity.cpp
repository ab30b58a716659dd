#include "bake/opacity.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace lacquer::bake {
namespace {

int wrapped(int texel, int count, Wrap wrap) {
    if (texel >= 0 && texel < count) return texel;
    if (wrap == Wrap::Clamp) return std::clamp(texel, 0, count - 1);
    const int period = wrap == Wrap::Mirror ? 2 * count : count;
    const int within = (texel % period + period) % period;
    return within < count ? within : period - 1 - within;
}

/// Rounds down, without the library call that `std::floor` is on plain x86-64.
int texelBelow(float position) {
    constexpr float farthest = 1e9F;
    const int truncated = static_cast<int>(std::max(-farthest, std::min(farthest, position)));
    return truncated - (position < static_cast<float>(truncated) ? 1 : 0);
}

float filteredAlpha(const AlphaPicture& picture, const Sampling& sampling, const glm::vec2& uv) {
    const auto fetch = [&](int x, int y) {
        const std::size_t row = wrapped(y, picture.size.height, sampling.wrapY);
        return static_cast<float>(
            picture.texels[row * picture.size.width + wrapped(x, picture.size.width, sampling.wrapX)]);
    };
    constexpr float opaque = AlphaPicture::opaque;
    glm::vec2 at = uv * glm::vec2(picture.size.width, picture.size.height);
    if (sampling.filter == Filter::Nearest) return fetch(texelBelow(at.x), texelBelow(at.y)) / opaque;

    at -= 0.5F;
    const int x = texelBelow(at.x);
    const int y = texelBelow(at.y);
    // Unlike glm::mix, this is exact between equal values, which matters when the cutoff is 1.
    const auto between = [](float from, float to, float share) { return from + (to - from) * share; };
    const glm::vec2 share = at - glm::vec2(x, y);
    return between(between(fetch(x, y), fetch(x + 1, y), share.x),
                   between(fetch(x, y + 1), fetch(x + 1, y + 1), share.x), share.y) /
           opaque;
}

template <class Value>
Value interpolated(const std::array<Value, 3>& values, const glm::vec3& weights) {
    return values[0] + (values[1] - values[0]) * weights.y + (values[2] - values[0]) * weights.z;
}

} // namespace

float Opacity::at(std::size_t triangle, const glm::vec3& weights) const {
    if (mode == AlphaMode::Opaque) return 1;
    float alpha = factor;
    if (!vertexAlphas.empty()) alpha *= interpolated(vertexAlphas[triangle], weights);
    if (picture) alpha *= filteredAlpha(*picture, sampling, interpolated(uvs[triangle], weights));
    if (mode == AlphaMode::Mask) return alpha >= cutoff ? 1 : 0;
    return alpha > 0 ? std::min(alpha, 1.0F) : 0;
}

} // namespace lacquer::bake
