#include "viewer/scopes.hpp"

#include <glm/glm.hpp>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr int scopeLevels = 256;
constexpr Extent scopeSize{scopeLevels, scopeLevels / 2};
constexpr int rowsSampled = 256;

/// For each of red, green and blue, how many samples.
using Counts = std::vector<glm::vec3>;

Image histogramOf(const Counts& byLevel) {
    // Clipped black or white would dwarf the rest, so those two run off the top.
    float tallest = 1;
    for (int level = 1; level + 1 < scopeLevels; ++level)
        tallest = std::max({tallest, byLevel[level].r, byLevel[level].g, byLevel[level].b});
    Image image = Image::blank(scopeSize, Format::Rgba8, Space::Srgb);
    for (int level = 0; level < scopeLevels; ++level) {
        const glm::vec3 heights = glm::ceil(byLevel[level] / tallest * static_cast<float>(scopeSize.height));
        for (int y = 0; y < scopeSize.height; ++y)
            image.set(level, y, {0.8F * glm::vec3(glm::greaterThan(heights, glm::vec3(static_cast<float>(y)))), 1});
    }
    return image;
}

Image waveformOf(const Counts& byCell) {
    Image image = Image::blank(scopeSize, Format::Rgba8, Space::Srgb);
    for (int cell = 0; const glm::vec3& count : byCell) {
        // One sample shows faintly, and a twentieth of a column is as bright as can be.
        const glm::vec3 brightness = glm::min(glm::sqrt(count * (20.0F / rowsSampled)), 1.0F);
        image.set(cell % scopeSize.width, cell / scopeSize.width, {brightness, 1});
        ++cell;
    }
    return image;
}

} // namespace

Scopes measureScopes(const Image& picture) {
    Counts byLevel(scopeLevels);
    Counts byCell(std::size_t{scopeSize.width} * scopeSize.height);
    for (int row = 0; row < rowsSampled; ++row)
        for (int column = 0; column < scopeSize.width; ++column) {
            const glm::vec4 pixel = picture.at((2 * column + 1) * picture.size.width / (2 * scopeSize.width),
                                               (2 * row + 1) * picture.size.height / (2 * rowsSampled));
            for (int channel = 0; channel < 3; ++channel) {
                const int level = std::clamp(static_cast<int>(std::lround(pixel[channel] * 255)), 0, scopeLevels - 1);
                ++byLevel[level][channel];
                ++byCell[level * scopeSize.height / scopeLevels * scopeSize.width + column][channel];
            }
        }
    return {histogramOf(byLevel), waveformOf(byCell)};
}

} // namespace lacquer::viewer
