#include "reference/sampling.hpp"

#include <optional>

namespace lacquer::reference {
namespace {

// How far from the true place a tap may fall, in texels. Filters keep 8 bits of a coordinate's fraction, which costs
// nothing at a texel's centre.
constexpr double placeError = 1e-5;
constexpr double filterPlaceError = 1.0 / 256;

// Nothing stands for the border.
std::optional<int> wrapped(int at, int side, Wrap wrap) {
    if (at >= 0 && at < side) return at;
    const int twice = (at % (2 * side) + 2 * side) % (2 * side);
    switch (wrap) {
    case Wrap::Clamp: return std::clamp(at, 0, side - 1);
    case Wrap::Repeat: return twice % side;
    case Wrap::Mirror: return twice < side ? twice : 2 * side - 1 - twice;
    default: return std::nullopt;
    }
}

Color texel(const Surface& surface, double x, double y, const Sampling& sampling) {
    const auto column = wrapped(static_cast<int>(std::floor(x)), surface.size.width, sampling.wrapX);
    const auto row = wrapped(static_cast<int>(std::floor(y)), surface.size.height, sampling.wrapY);
    return column && row ? surface.at(*column, *row) : stored(0.0, surface.format);
}

Color bilinear(const Surface& surface, double x, double y, const Sampling& sampling) {
    const double right = x - 0.5 - std::floor(x - 0.5);
    const double up = y - 0.5 - std::floor(y - 0.5);
    const auto row = [&](double at) {
        return texel(surface, x - 0.5, at, sampling) * (1 - right) + texel(surface, x + 0.5, at, sampling) * right;
    };
    return row(y - 0.5) * (1 - up) + row(y + 0.5) * up;
}

// Whatever `read` gives within `error` of a place. Its extremes lie at the place itself or at the corners.
template <class Read>
Color around(glm::dvec2 place, double error, Read read) {
    Color result = read(place.x, place.y);
    for (const double dx : {-error, error})
        for (const double dy : {-error, error}) result = either(result, read(place.x + dx, place.y + dy));
    return result;
}

struct Covered {
    int texel;
    Range weight;
};

// Along one axis: the old texels under the box of a new pixel, with their shares of it.
std::vector<Covered> underBox(int pixel, int newSide, int oldSide) {
    if (newSide == oldSide) return {{pixel, 1}};
    const double ratio = static_cast<double>(oldSide) / newSide;
    const double width = std::max(ratio, 1.0);
    const double from = (pixel + 0.5) * ratio - width / 2;
    std::vector<Covered> covered;
    for (int at = static_cast<int>(std::floor(from)); at < from + width; ++at) {
        const double share = (std::min(at + 1.0, from + width) - std::max<double>(at, from)) / width;
        if (share > 1e-9) covered.push_back({std::clamp(at, 0, oldSide - 1), widened(share, placeError)});
    }
    return covered;
}

// A weighted mean lies among its values. It is summed as offsets from one of them, so that a doubtful weight costs
// little.
Range mean(const std::vector<Range>& values, const std::vector<Range>& weights) {
    Range among = values[0];
    Range total = 0;
    double estimate = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        among = either(among, values[i]);
        total = total + weights[i];
        estimate += values[i].middle() * weights[i].middle();
    }
    if (total.low <= 0) return among;
    estimate /= total.middle();
    Range offset = 0;
    for (std::size_t i = 0; i < values.size(); ++i) offset = offset + (values[i] - estimate) * weights[i];
    return widened(clamped(estimate + offset / total, among.low, among.high), floatError * among.magnitude());
}

Color boxMean(const Surface& surface, int x, int y, Extent size, bool data) {
    std::array<std::vector<Range>, 4> channels;
    std::vector<Range> shares;
    std::vector<Range> byAlpha;
    for (const Covered& row : underBox(y, size.height, surface.size.height))
        for (const Covered& column : underBox(x, size.width, surface.size.width)) {
            const Color& old = surface.at(column.texel, row.texel);
            for (int c = 0; c < 4; ++c) channels[c].push_back(old[c]);
            shares.push_back(row.weight * column.weight);
            byAlpha.push_back(shares.back() * clamped(old[3], 0, 1));
        }
    const bool transparent = std::ranges::all_of(byAlpha, [](Range weight) { return weight.high == 0; });
    const std::vector<Range>& weights = data || transparent ? shares : byAlpha;
    return {mean(channels[0], weights), mean(channels[1], weights), mean(channels[2], weights),
            mean(channels[3], shares)};
}

Color anyTexelOf(const Surface& surface) {
    Color any = surface.texels[0];
    for (const Color& each : surface.texels) any = either(any, each);
    return any;
}

} // namespace

Surface resolved(const Surface& surface) {
    if (surface.samples == 1) return surface;
    const FormatFacts& facts = factsOf(surface.format);
    Surface result(surface.size, surface.format);
    forEachPixel(surface.area(), [&](int x, int y) {
        Color sum;
        Color encodedSum;
        for (int sample = 0; sample < surface.samples; ++sample) {
            sum = sum + surface.at(x, y, sample);
            encodedSum = encodedSum + converted(surface.at(x, y, sample), Space::Linear, Space::Srgb);
        }
        Color average = sum * (1.0 / surface.samples);
        // GL lets a device average sRGB samples on either side of the curve.
        if (facts.encoding == Encoding::Srgb)
            average = either(average, converted(encodedSum * (1.0 / surface.samples), Space::Srgb, Space::Linear));
        result.at(x, y) = facts.isColor() ? either(average, stored(average, surface.format)) : surface.at(x, y);
    });
    return result;
}

Color tap(const Surface& surface, glm::dvec2 uv, const Sampling& sampling) {
    const glm::dvec2 place = uv * glm::dvec2(surface.size.width, surface.size.height);
    if (sampling.filter == Filter::Nearest || !factsOf(surface.format).isColor())
        return around(place, filterPlaceError, [&](double x, double y) { return texel(surface, x, y, sampling); });
    const auto filter = [&](double x, double y) { return bilinear(surface, x, y, sampling); };
    const auto central = [](double at) { return std::abs(at - std::floor(at) - 0.5) < 1e-9; };
    if (central(place.x) && central(place.y)) return around(place, placeError, filter);
    // NVIDIA's cards round each of the four weights to 8 bits, too.
    const Color among = around(place, 0.5, [&](double x, double y) { return texel(surface, x, y, sampling); });
    const Color filtered = eachChannel([](Range x, Range all) { return widened(x, (all.high - all.low) / 256); },
                                       around(place, filterPlaceError, filter), among);
    // A device may filter in the format's own precision, and then rounds once for each axis.
    return withinSteps(filtered, surface.format, 2);
}

Surface scaled(const Picture& picture, Extent size, Space space, const Sampling& sampling) {
    const Surface old = resolved(picture.surface);
    const bool isColor = factsOf(old.format).isColor();
    Surface result(size, isColor ? Format::Rgba32F : old.format);
    forEachPixel(result.area(), [&](int x, int y) {
        const glm::dvec2 uv{(x + 0.5) / size.width, (y + 0.5) / size.height};
        const Color color = size == old.size                               ? old.at(x, y)
                            : isColor && sampling.filter == Filter::Linear ? boxMean(old, x, y, size, picture.data)
                                                                           : tap(old, uv, sampling);
        result.at(x, y) = isColor ? converted(color, picture.space, space) : color;
    });
    return result;
}

Buffer withDriversMipmaps(const Buffer& buffer) {
    Shape shape = buffer.shape;
    shape.samples = 1;
    shape.levels = shape.allLevels();
    Buffer result(shape);
    for (int layer = 0; layer < shape.layers; ++layer) {
        result.part(layer) = buffer.part(layer);
        const Color any = anyTexelOf(buffer.part(layer));
        bool halves = true; // From the first odd side on, each driver filters in its own way.
        for (int level = 1; level < shape.levels; ++level) {
            const Surface& above = result.part(layer, level - 1);
            for (const int side : {above.size.width, above.size.height}) halves &= side == 1 || side % 2 == 0;
            Surface& made = result.part(layer, level);
            forEachPixel(made.area(), [&](int x, int y) {
                const Color color = halves ? boxMean(above, x, y, made.size, true) : any;
                made.at(x, y) = withinSteps(stored(color, made.format), made.format, halves ? 2 : 2 * level);
            });
        }
    }
    return result;
}

void fill(Surface& target, Space space, const Picture& picture, const Sampling& sampling) {
    const Surface fitted = scaled(picture, target.size, space, sampling);
    forEachPixel(target.area(), [&](int x, int y) {
        for (int sample = 0; sample < target.samples; ++sample)
            target.at(x, y, sample) = stored(fitted.at(x, y), target.format);
    });
}

} // namespace lacquer::reference
