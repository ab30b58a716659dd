// Colour: luminance, the sRGB curve, and guards against values that are not numbers.
#ifndef LACQUER_COLOR
#define LACQUER_COLOR

// A little under the most that a 16-bit float target holds.
const float maxHalf = 65000.0;

// Rec. 709 weights. Of linear colour this is luminance; of sRGB colour, luma.
float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
float maxChannel(vec3 c) { return max(c.r, max(c.g, c.b)); }
float minChannel(vec3 c) { return min(c.r, min(c.g, c.b)); }

vec3 srgbToLinear(vec3 c) {
    return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 linearToSrgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// A power that is defined for every base: 0 gives 0, and a negative base keeps its sign.
vec3 signedPow(vec3 base, vec3 exponent) { return sign(base) * pow(max(abs(base), 1e-30), exponent); }

// NaN becomes 0, and the rest, infinity too, fits a 16-bit float. It tests bits, because drivers may fold isnan away.
vec4 finite(vec4 c) {
    bvec4 notANumber = greaterThan(floatBitsToInt(c) & 0x7fffffff, ivec4(0x7f800000));
    return clamp(mix(c, vec4(0.0), notANumber), -maxHalf, maxHalf);
}

// Light that is safe to compute with: NaN and negative values become 0, and infinity the brightest there is.
vec3 validLight(vec3 c) {
    bvec3 unusable = greaterThan(floatBitsToUint(c), uvec3(0x7f800000u));
    return min(mix(c, vec3(0.0), unusable), maxHalf);
}

// The light above `threshold`, in its own hue. It sets in smoothly, from half the threshold.
vec3 brightPart(vec3 c, float threshold) {
    float peak = maxChannel(c);
    float knee = clamp(peak - 0.5 * threshold, 0.0, threshold);
    float excess = max(knee * knee / (2.0 * threshold + 1e-6), peak - threshold);
    return max(c, 0.0) * (excess / max(peak, 1e-6));
}

#endif
