#include "library/mipmaps.hpp"

#include "base/texture_desc.hpp"

#include <glm/vec3.hpp>

#include <algorithm>

namespace lacquer::library {
namespace {

struct Covered {
    int texel;
    float share;
};

// For each new pixel along one axis, the old texels under it.
std::vector<std::vector<Covered>> footprints(int from, int to) {
    std::vector<std::vector<Covered>> result(to);
    for (int pixel = 0; pixel < to; ++pixel)
        for (int texel = pixel * from / to; texel * to < (pixel + 1) * from; ++texel) {
            const int overlap = std::min((pixel + 1) * from, (texel + 1) * to) - std::max(pixel * from, texel * to);
            result[pixel].push_back({texel, static_cast<float>(overlap) / static_cast<float>(from)});
        }
    return result;
}

Image halved(const Image& image, Space readAs) {
    Image half = Image::blank(levelSize(image.size, 1), image.format, image.space);
    const auto columns = footprints(image.size.width, half.size.width);
    const auto rows = footprints(image.size.height, half.size.height);
    for (int y = 0; y < half.size.height; ++y)
        for (int x = 0; x < half.size.width; ++x) {
            glm::vec4 mean(0);
            glm::vec4 weighted(0);
            for (const Covered& row : rows[y])
                for (const Covered& column : columns[x]) {
                    const glm::vec4 texel = image.at(column.texel, row.texel);
                    const float share = row.share * column.share;
                    mean += share * texel;
                    if (texel.a > 0) weighted += share * std::min(texel.a, 1.0F) * glm::vec4(glm::vec3(texel), 1);
                }
            const bool byAlpha = readAs != Space::Data && weighted.a > 0;
            half.set(x, y, byAlpha ? glm::vec4(glm::vec3(weighted) / weighted.a, mean.a) : mean);
        }
    return half;
}

} // namespace

std::vector<Image> mipmapsOf(const Image& picture, Space readAs) {
    std::vector<Image> levels;
    for (int level = 1; level < levelCount(picture.size); ++level)
        levels.push_back(halved(levels.empty() ? picture : levels.back(), readAs));
    return levels;
}

} // namespace lacquer::library
