#include "regress/damage.hpp"
#include "regress/pixels.hpp"

#include <lacquer/diagnostic.hpp>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace lacquer::regress {
namespace {

void requireFlat(const Image& image) {
    if (image.size.empty() || image.depth != 1 || image.bytes.size() != pixelCount(image.size) * bytesPerPixel(image))
        throw Error(Error::Cause::BadRequest, "only flat images with all their pixels can be compared");
}

/// HDR FLIP takes its exposures from the reference, so a verdict must try either frame as that.
double meanFlipEitherWay(const FramePair& frames, const Flip& forwards, double pixelsPerDegree) {
    if (!forwards.exposures) return forwards.mean;
    return std::max(forwards.mean, flip(frames.test(), frames.reference(), pixelsPerDegree).mean);
}

Comparison measure(const Image& reference, const Image& test, const CompareOptions& options) {
    const FramePair frames(reference, test);
    Comparison result = findDamage(frames, options.tolerance);
    result.flip = flip(frames.reference(), frames.test(), options.pixelsPerDegree);
    const std::optional<double> limit = options.tolerance.flip;
    if (!limit || !result.passed()) return result;
    if (const double mean = meanFlipEitherWay(frames, result.flip, options.pixelsPerDegree); mean > *limit)
        result.problem = "a mean FLIP error of " + std::to_string(mean) + ", above " + std::to_string(*limit);
    return result;
}

} // namespace

// Nine samples of the Magma colour map (Smith and van der Walt, CC0).
glm::vec3 heatColour(float error) {
    constexpr std::array<glm::vec3, 9> stops{{{0, 0, 4},
                                              {28, 16, 68},
                                              {79, 18, 123},
                                              {129, 37, 129},
                                              {181, 54, 122},
                                              {229, 80, 100},
                                              {251, 135, 97},
                                              {254, 194, 135},
                                              {252, 253, 191}}};
    const float position = std::clamp(error, 0.F, 1.F) * 8;
    const std::size_t stop = std::min<std::size_t>(static_cast<std::size_t>(position), 7);
    return glm::mix(stops[stop], stops[stop + 1], position - static_cast<float>(stop)) / 255.F;
}

bool Mask::covers(int x, int y, Extent frame) const {
    const auto holds = [&](const Rect& rect) {
        return x >= rect.x && y >= rect.y && x - rect.x < rect.width && y - rect.y < rect.height;
    };
    if (std::ranges::any_of(rects, holds)) return true;
    if (!picture) return false;
    const glm::vec4 pixel = picture->at(x * picture->size.width / frame.width, y * picture->size.height / frame.height);
    return pixel.a > 0.5F && std::max({pixel.r, pixel.g, pixel.b}) > 0.5F;
}

Comparison compare(const Image& reference, const Image& test, const CompareOptions& options) {
    requireFlat(reference);
    requireFlat(test);
    if (options.mask.picture) requireFlat(*options.mask.picture);
    if (!(options.tolerance.levels >= 0))
        throw Error(Error::Cause::BadRequest, "a tolerance's levels must be 0 or more");
    if (reference.size != test.size)
        return {.problem = "a size of " + sizeText(test.size) + " instead of " + sizeText(reference.size)};
    if (options.mask.empty()) return measure(reference, test, options);

    // Both frames take the mean of the two there. A flat colour would make an edge that could excuse damage.
    const FramePair frames(reference, test);
    Image expected = frames.reference();
    Image actual = frames.test();
    std::size_t covered = 0;
    for (int y = 0; y < test.size.height; ++y)
        for (int x = 0; x < test.size.width; ++x) {
            if (!options.mask.covers(x, y, test.size)) continue;
            const glm::vec4 mean = (expected.at(x, y) + actual.at(x, y)) / 2.F;
            expected.set(x, y, hasNan(mean) ? glm::vec4(0) : mean);
            actual.set(x, y, expected.at(x, y));
            ++covered;
        }
    if (covered == pixelCount(test.size)) return {.problem = "a mask that leaves nothing to compare"};
    return measure(expected, actual, options);
}

Image heatMap(const Image& reference, const Image& test, const CompareOptions& options, const Comparison& comparison) {
    if (reference.size != test.size) throw Error(Error::Cause::BadRequest, "a heat map needs two frames of one size");
    Image map = Image::blank(test.size, Format::Rgba8, Space::Srgb);
    const std::vector<float>& errors = comparison.flip.errors;
    for (int y = 0; y < map.size.height; ++y)
        for (int x = 0; x < map.size.width; ++x) {
            const glm::vec4 expected = reference.at(x, y);
            const glm::vec4 actual = test.at(x, y);
            const float seen = errors.empty() ? 0 : errors.at(pixelIndex(map.size, x, y));
            const float error =
                hasNan(expected) || hasNan(actual) ? 1 : std::max(seen, std::abs(expected.a - actual.a));
            const glm::vec3 colour = options.mask.covers(x, y, map.size) ? glm::vec3(0.25F) : heatColour(error);
            map.set(x, y, {colour, 1});
        }
    return map;
}

} // namespace lacquer::regress
