#include "shader/pixel_code.hpp"

#include "base/formats.hpp"
#include "shader/numbers.hpp"

namespace lacquer::shader {
namespace {

std::string factor(BlendFactor factor, const std::string& source, const std::string& base) {
    // The enum pairs each factor with one minus it.
    const auto index = static_cast<std::size_t>(factor);
    const std::string value =
        std::array<std::string, 5>{"vec4(0.0)", source, base, source + ".aaaa", base + ".aaaa"}[index / 2];
    return index % 2 == 0 ? value : "(1.0 - " + value + ")";
}

std::string equation(const BlendEquation& given, const std::string& source, const std::string& base) {
    // A factor of zero drops its term, even an infinite one.
    const auto term = [&](const std::string& value, BlendFactor weight) {
        return weight == BlendFactor::Zero ? "vec4(0.0)" : value + " * " + factor(weight, source, base);
    };
    const std::string s = term(source, given.source);
    const std::string d = term(base, given.destination);
    switch (given.op) {
    case BlendOp::Add: return "(" + s + " + " + d + ")";
    case BlendOp::Subtract: return "(" + s + " - " + d + ")";
    case BlendOp::ReverseSubtract: return "(" + d + " - " + s + ")";
    case BlendOp::Min: return "min(" + source + ", " + base + ")";
    default: return "max(" + source + ", " + base + ")";
    }
}

std::string levels(int bits) { return std::to_string((1 << bits) - 1) + ".0"; }

} // namespace

// clamp() is a saturate on every GPU and on llvmpipe, and a saturate takes NaN to 0, as a normalised target does.
// An unsigned float target keeps NaN, so its negative numbers are found by their bits: Mesa makes max() of a
// comparison.
std::string_view pixelFunctions() {
    return R"(vec4 lqToLinear(vec4 c) {
    vec3 curved = pow((max(c.rgb, 0.04045) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(c.rgb / 12.92, curved, greaterThan(c.rgb, vec3(0.04045))), c.a);
}
vec4 lqToSrgb(vec4 c) {
    vec3 curved = 1.055 * pow(max(c.rgb, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(c.rgb * 12.92, curved, greaterThan(c.rgb, vec3(0.0031308))), c.a);
}
vec4 lqUnsigned(vec4 c) {
    return mix(c, vec4(0.0), lessThanEqual(floatBitsToUint(c) - 0x80000000u, uvec4(0x7F800000u)));
}
vec4 lqRound(vec4 c, vec4 levels) { return roundEven(clamp(c, 0.0, 1.0) * levels) * (1.0 / levels); }
)";
}

// Lengths are whole numbers, in units of which a texel has 2 * size and a pixel 2 * side. So a texel that the box only
// touches has no weight at all, and an infinite one there does no harm. Past 128 texels a side it takes evenly spaced
// ones, as llvmpipe ends a longer loop. Only a tiny `rect` comes to that: other copies shrink in stages.
std::string_view meanFunction() {
    return R"(vec4 lqMean(highp sampler2D from, ivec2 used, ivec2 pixel, ivec2 size, bool byAlpha) {
    ivec2 side = used.x > 0 ? used : textureSize(from, 0), texel = 2 * size;
    ivec2 low = (2 * pixel + 1) * side - max(side, size), high = low + 2 * max(side, size);
    ivec2 first = ivec2(floor((vec2(low) + 0.5) / vec2(texel))), last = ivec2(floor((vec2(high) - 0.5) / vec2(texel)));
    vec2 perUnit = 1.0 / vec2(high - low), perTexel = 1.0 / vec2(textureSize(from, 0));
    vec4 sum = vec4(0.0), weighted = vec4(0.0);
    float total = 0.0;
    ivec2 stride = 1 + ((last - first) >> 7);
    for (int y = first.y + (stride.y >> 1); y <= last.y; y += stride.y)
        for (int x = first.x + (stride.x >> 1); x <= last.x; x += stride.x) {
            ivec2 at = ivec2(x, y);
            vec2 covered = vec2(max(min(high, (at + 1) * texel) - max(low, at * texel), 0)) * perUnit;
            vec4 c = textureLod(from, (vec2(used.x > 0 ? min(at, side - 1) : at) + 0.5) * perTexel, 0.0);
            float share = covered.x * covered.y, weight = share * clamp(c.a, 0.0, 1.0);
            if (share > 0.0) sum += share * c;
            if (byAlpha && weight > 0.0) weighted += weight * vec4(c.rgb, 1.0);
            total += share;
        }
    sum /= total;
    return weighted.a > 0.0 ? vec4(weighted.rgb / weighted.a, sum.a) : sum;
}
)";
}

// A tap stops just short of the last texel's centre. At the centre itself, the stale texel beyond would have a weight
// of 0, which still makes NaN of one that is infinite.
std::string_view partialFunctions() {
    return R"(vec2 lqAt(vec2 at, vec4 used, vec2 offset) {
    return used.x > 0.0 ? (min(at * used.xy + offset, used.xy - 0.504) - offset) * used.zw : at;
}
vec3 lqAt(vec3 at, vec4 used, vec2 offset) { return vec3(lqAt(at.xy, used, offset), at.z); }
vec4 lqAt(vec4 at, vec4 used, vec2 offset) { return vec4(lqAt(at.xy, used, offset), at.zw); }
vec3 lqAtProj(vec3 at, vec4 used, vec2 offset) { return vec3(lqAt(at.xy / at.z, used, offset) * at.z, at.z); }
vec4 lqAtProj(vec4 at, vec4 used, vec2 offset) { return vec4(lqAt(at.xy / at.w, used, offset) * at.w, at.zw); }
ivec2 lqExtent(ivec2 size, vec4 used) { return used.x > 0.0 ? ivec2(used) : size; }
ivec3 lqExtent(ivec3 size, vec4 used) { return ivec3(lqExtent(size.xy, used), size.z); }
)";
}

// The primaries are converted as in ITU-R BT.2087, and the curve is that of SMPTE ST 2084, on which 1 is 10,000 nits.
std::string_view hdr10Function() {
    return R"(vec4 lqToHdr10(vec4 c, float white) {
    const mat3 toRec2020 = mat3(0.627404, 0.069097, 0.016391, 0.329283, 0.919540, 0.088013, 0.043313, 0.011362, 0.895595);
    vec3 y = pow(clamp(toRec2020 * c.rgb * white, 0.0, 1.0), vec3(0.1593017578125));
    return vec4(pow((0.8359375 + 18.8515625 * y) / (1.0 + 18.6875 * y), vec3(78.84375)), c.a);
}
)";
}

std::string forDisplay(const std::string& color, const Display& display) {
    const auto whiteIn = [&](double nits) { return literal(std::array{display.whiteNits / nits}, {}); };
    if (display.signal == Display::Signal::Hdr10) return "lqToHdr10(" + color + ", " + whiteIn(10'000) + ")";
    return display.signal == Display::Signal::ScRgb ? "(" + color + " * vec4(vec3(" + whiteIn(80) + "), 1.0))" : color;
}

std::string converted(const std::string& color, Conversion conversion) {
    if (conversion == Conversion::None) return color;
    return (conversion == Conversion::ToLinear ? "lqToLinear(" : "lqToSrgb(") + color + ")";
}

std::string stored(const std::string& color, Format format) {
    const FormatInfo& row = info(format);
    std::string kept = color;
    if (row.isNormalized()) {
        const bool curved = row.kind == FormatKind::Srgb;
        kept = "lqRound(" + converted(color, curved ? Conversion::ToSrgb : Conversion::None) + ", vec4(vec3(" +
               levels(row.bits) + "), " + levels(row.alphaBits()) + "))";
        kept = converted(kept, curved ? Conversion::ToLinear : Conversion::None);
    }
    if (row.kind == FormatKind::UnsignedFloat) kept = "lqUnsigned(" + color + ")";
    return masked(kept, "vec4(0.0, 0.0, 0.0, 1.0)", (1U << row.channels) - 1);
}

std::string blended(const std::string& source, const std::string& base, const Blend& blend, Format format) {
    if (blend == Blend{}) return source;
    const std::string given = info(format).isNormalized() ? "clamp(" + source + ", 0.0, 1.0)" : source;
    return "vec4(" + equation(blend.color, given, base) + ".rgb, " + equation(blend.alpha, given, base) + ".a)";
}

std::string masked(const std::string& source, const std::string& base, unsigned channels) {
    if (channels == allChannels) return source;
    std::string mask;
    for (unsigned channel = 0; channel < 4; ++channel)
        mask += std::string(channel > 0 ? ", " : "") + ((channels >> channel & 1U) != 0 ? "true" : "false");
    return "mix(" + base + ", " + source + ", bvec4(" + mask + "))";
}

Scalar scalarOf(Format format) {
    const FormatKind kind = info(format).kind;
    return kind == FormatKind::Uint ? Scalar::Uint : kind == FormatKind::Int ? Scalar::Int : Scalar::Float;
}

} // namespace lacquer::shader
