#include "model/device.hpp"

namespace lacquer::model {

int Device::samplesFor(std::vector<Format> formats, double wanted) const {
    constexpr int mostSamples = 64;
    // The planner may add a depth target, or one to convert colour in.
    formats.insert(formats.end(), {Format::Depth24Stencil8, Format::Depth32FStencil8, Format::Rgba16F});
    int chosen = 1;
    for (int count = 2; count <= mostSamples && chosen + 1 <= wanted; ++count) {
        const auto allows = [&](Format format) {
            const auto listed = sampleCounts.find(format);
            return listed == sampleCounts.end() ? count <= samples : listed->second.contains(count);
        };
        if (std::ranges::all_of(formats, allows)) chosen = count;
    }
    return chosen;
}

Texture Device::asAllocated(Texture texture) const {
    const auto listed = sampleCounts.find(texture.format);
    if (texture.samples <= 1 || listed == sampleCounts.end()) return texture;
    if (const auto next = listed->second.lower_bound(texture.samples); next != listed->second.end())
        texture.samples = *next;
    return texture;
}

} // namespace lacquer::model
