#include "reference/formats.hpp"

#include <string>
#include <vector>

namespace lacquer::reference {
namespace {

// A format's name says it all: its channels, their bits, and how they encode numbers.
FormatFacts factsFromName(const std::string& name) {
    if (name == "srgb8_alpha8") return {Encoding::Srgb, 4, {8, 8, 8, 8}};
    if (name == "rgb10_a2") return {Encoding::Normalised, 4, {10, 10, 10, 2}};
    if (name == "r11g11b10f") return {Encoding::Float, 3, {6, 6, 5}};
    const std::size_t digits = name.find_first_of("0123456789");
    const int bits = std::stoi(name.substr(digits));
    if (name.starts_with("depth")) return {Encoding::Depth, 1, {std::min(bits, 23)}};
    const int channels = static_cast<int>(digits);
    const int kept = !name.ends_with("f") ? bits : bits == 16 ? 10 : 23;
    const Encoding encoding = name.ends_with("f")    ? Encoding::Float
                              : name.ends_with("ui") ? Encoding::Unsigned
                              : name.ends_with("i")  ? Encoding::Signed
                                                     : Encoding::Normalised;
    return {encoding, channels, {kept, kept, kept, kept}};
}

// IEC 61966-2-1.
double encode(double x) { return x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055; }
double decode(double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); }
Range encode(Range x) { return {encode(x.low), encode(x.high)}; }
Range decode(Range x) { return {decode(x.low), decode(x.high)}; }

double levelStep(int bits) { return 1.0 / ((1 << bits) - 1); }

// The distance between neighbouring floats around `x`. Small formats have no exponent below -14.
double floatStep(double x, int mantissaBits) {
    return std::ldexp(1.0, std::max(x == 0 ? -126 : std::ilogb(x), mantissaBits < 23 ? -14 : -126) - mantissaBits);
}

// How far from a value its level may lie, in steps. Direct3D 11.3 (section 3.2.3.6) allows 0.6. GL allows either
// neighbour, and llvmpipe needs that for 10 bits and for the sRGB curve.
constexpr double nearestLevel = 0.6;
constexpr double eitherNeighbour = 0.99;

Range roundedToLevels(Range x, int bits, double reach) {
    const double step = levelStep(bits);
    x = clamped(x, 0, 1);
    return {std::ceil(x.low / step - reach) * step, std::floor(x.high / step + reach) * step};
}

// A device may round either way, and a target that is fused away does not round at all.
Range roundedToFloats(Range x, int mantissaBits) {
    const double below = floatStep(x.low, mantissaBits);
    const double above = floatStep(x.high, mantissaBits);
    return {std::floor(x.low / below) * below, std::ceil(x.high / above) * above};
}

// Hardware decodes a level to within half a step (Direct3D 11.3, section 3.2.3.7), and black exactly.
Range roundedToSrgbLevels(Range x) {
    const Range level = roundedToLevels(encode(x), 8, eitherNeighbour);
    return level.high == 0 ? level : decode(clamped(widened(level, 0.5 * levelStep(8)), 0, 1));
}

} // namespace

const FormatFacts& factsOf(Format format) {
    static const std::vector<FormatFacts> table = [] {
        std::vector<FormatFacts> rows;
        for (int row = 0; row <= static_cast<int>(Format::Depth32FStencil8); ++row)
            rows.push_back(factsFromName(std::string(formatName(static_cast<Format>(row)))));
        return rows;
    }();
    return table[static_cast<std::size_t>(format)];
}

Color stored(const Color& color, Format format) {
    const FormatFacts& facts = factsOf(format);
    // Depths stay exact, so that equal ones compare as equal. Whatever reads one allows for its rounding.
    if (facts.encoding == Encoding::Depth) return color;
    Color result{0, 0, 0, 1};
    for (int c = 0; c < facts.channels; ++c) {
        const Range x = format == Format::R11G11B10F ? clamped(color[c], 0, HUGE_VAL) : color[c];
        if (facts.encoding == Encoding::Float && x.magnitude() > 60'000) throw Overflow{};
        if (!facts.isColor())
            result[c] = x;
        else if (facts.encoding == Encoding::Float)
            result[c] = roundedToFloats(x, facts.bits[c]);
        else
            result[c] = facts.encoding == Encoding::Srgb && c < 3
                            ? roundedToSrgbLevels(x)
                            : roundedToLevels(x, facts.bits[c], facts.bits[c] == 10 ? eitherNeighbour : nearestLevel);
    }
    return result;
}

Color withinSteps(const Color& color, Format format, double steps) {
    const FormatFacts& facts = factsOf(format);
    Color result = color;
    for (int c = 0; c < facts.channels; ++c) {
        const int bits = facts.bits[c];
        if (facts.encoding == Encoding::Float)
            result[c] = widened(color[c], steps * floatStep(color[c].magnitude(), bits));
        else if (facts.encoding == Encoding::Srgb && c < 3)
            result[c] = decode(widened(encode(color[c]), steps * levelStep(bits)));
        else
            result[c] = widened(color[c], steps * levelStep(bits));
    }
    return result;
}

Color converted(const Color& color, Space from, Space to) {
    if (from == to || from == Space::Data || to == Space::Data) return color;
    // GLSL's pow is exp2 of a product with log2, and each of those is a few bits short.
    constexpr double powError = 2e-5;
    Color result = color;
    for (int c = 0; c < 3; ++c) {
        const Range x = to == Space::Srgb ? encode(color[c]) : decode(color[c]);
        result[c] = widened(x, powError * x.magnitude());
    }
    return result;
}

} // namespace lacquer::reference
