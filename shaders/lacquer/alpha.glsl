// Mixing pixels that have straight alpha: `weigh` each, mix, and `unweigh` the result.
#ifndef LACQUER_ALPHA
#define LACQUER_ALPHA
#include "color.glsl"

// What a transparent pixel weighs. It is too little to see beside a visible one, yet where all is transparent the
// colour survives, as hosts that ignore alpha expect.
const float leastWeight = 1.0 / 1024.0;

float alphaWeight(float alpha) { return leastWeight + (1.0 - leastWeight) * clamp(alpha, 0.0, 1.0); }

// Premultiplies, and makes the pixel `finite`.
vec4 weigh(vec4 straight) {
    vec4 c = finite(straight);
    return vec4(c.rgb, 1.0) * alphaWeight(c.a);
}

vec4 unweigh(vec4 weighed) {
    float alpha = clamp((weighed.a - leastWeight) / (1.0 - leastWeight), 0.0, 1.0);
    return vec4(clamp(weighed.rgb / max(weighed.a, 0.5 * leastWeight), -maxHalf, maxHalf), alpha);
}

// For an average on its way to a 16-bit target. Drivers may round toward zero there, so that 0.9999999 would lose a
// whole step in every pass, and opaque pixels would not stay so.
vec4 settled(vec4 average) { return average * 1.00001; }

// For a mix of weighed layers that were rounded apart from their shares. If its weight is that of `own` but for that
// rounding, it gets exactly that weight, so that opaque pixels stay opaque.
vec4 sameWeight(vec4 mixed, vec4 own) {
    return abs(mixed.a - own.a) < 0.003 * own.a ? mixed * (own.a / mixed.a) : mixed;
}

#endif
