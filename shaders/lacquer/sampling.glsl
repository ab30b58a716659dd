// Ways to read a texture, and shapes to read it in.
#ifndef LACQUER_SAMPLING
#define LACQUER_SAMPLING

const float pi = 3.14159265;
const float goldenAngle = 2.39996323;

// Multiplies a difference of `uv` into fractions of the height, in which circles are round.
vec2 aspectOf(vec2 size) { return vec2(size.x / size.y, 1.0); }

vec2 unitVector(float angle) { return vec2(cos(angle), sin(angle)); }

// Turns `v` by the angle of `by`, and scales it by its length.
vec2 turned(vec2 v, vec2 by) { return vec2(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x); }

// Point `i` of `count` that cover the unit disc evenly, from the middle outward (Vogel, 1979).
vec2 discPoint(int i, int count) { return sqrt((float(i) + 0.5) / float(count)) * unitVector(float(i) * goldenAngle); }

// The texel a whole number of texels away. Lacquer sees that this needs no filtering.
vec4 neighbor(sampler2D image, vec2 at, int x, int y) {
    return texture(image, at + vec2(x, y) / vec2(textureSize(image, 0)));
}

// texelFetch, with the edge texels going on for ever.
vec4 fetchClamped(sampler2D image, ivec2 texel) {
    return texelFetch(image, clamp(texel, ivec2(0), textureSize(image, 0) - 1), 0);
}

// The texel that holds `at`, unfiltered. Places on a border between texels go to one side on every driver.
vec4 fetchAt(sampler2D image, vec2 at) { return fetchClamped(image, ivec2(at * vec2(textureSize(image, 0)) + 0.0137)); }

// The first texel of a cell, when `size` texels are divided into `cells`. A texel belongs to the cell that has its
// centre, so a cell ends where `cell + 1` starts.
ivec2 firstTexelOfCell(ivec2 cell, ivec2 cells, ivec2 size) { return (2 * cell * size + cells - 1) / (2 * cells); }

// The texels of `image` that one pixel of a smaller target covers: from `xy` up to, but not including, `zw`.
// There is always at least one.
ivec4 coveredTexels(sampler2D image, vec2 fragCoord, vec2 targetSize) {
    ivec2 size = textureSize(image, 0);
    ivec2 first = min(firstTexelOfCell(ivec2(fragCoord), ivec2(targetSize), size), size - 1);
    return ivec4(first, max(firstTexelOfCell(ivec2(fragCoord) + 1, ivec2(targetSize), size), first + 1));
}

// Corner `i` of four: (0, 0), (1, 0), (0, 1), (1, 1).
ivec2 corner(int i) { return ivec2(i & 1, i >> 1); }

// The mean of four filtered taps, `reach` away on both axes.
vec4 tent(sampler2D image, vec2 at, vec2 reach) {
    vec2 across = vec2(reach.x, -reach.y);
    return 0.25 * (texture(image, at - reach) + texture(image, at + reach) + texture(image, at - across) +
                   texture(image, at + across));
}

// How red changes across a square of `size`, in fractions of the height. For one texel, this is Sobel's operator.
vec2 slope(sampler2D image, vec2 at, float size) {
    vec2 side = size / aspectOf(vec2(textureSize(image, 0)));
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
        vec2 toward = vec2(corner(i)) - 0.5;
        sum += toward * texture(image, at + toward * side).r;
    }
    return sum;
}

// Catmull-Rom interpolation from five filtered taps (Jimenez, "Filmic SMAA", 2016). It can overshoot.
vec4 catmullRom(sampler2D image, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 base = floor(at * size - 0.5) + 0.5;
    vec2 t = at * size - base;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t);
    vec2 after = -0.5 * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = (base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) / size;
    vec2 low = (base - 1.0) / size;
    vec2 high = (base + 2.0) / size;
    vec4 arms = vec4(before * inner.yx, after * inner.yx);
    vec4 sum = inner.x * inner.y * texture(image, middle);
    sum += arms.x * texture(image, vec2(low.x, middle.y)) + arms.y * texture(image, vec2(middle.x, low.y));
    sum += arms.z * texture(image, vec2(high.x, middle.y)) + arms.w * texture(image, vec2(middle.x, high.y));
    return sum / (inner.x * inner.y + dot(arms, vec4(1.0)));
}

// The mean of six taps on a spiral about `center`. From each to the next, the distance is multiplied by exp(-zoom),
// the angle grows by `spin`, and the weight is multiplied by exp(-fade). Running it again on the result, with a
// sixth of each, fills the gaps.
vec4 streak(sampler2D image, vec2 at, vec2 center, float zoom, float spin, float fade) {
    vec2 aspect = aspectOf(vec2(textureSize(image, 0)));
    vec2 stride = exp(-zoom) * unitVector(spin);
    vec2 offset = turned((at - center) * aspect, unitVector(-2.5 * spin));
    vec4 sum = vec4(0.0);
    float weight = 1.0;
    float total = 0.0;
    for (int i = 0; i < 6; ++i) {
        sum += weight * texture(image, center + offset / aspect);
        total += weight;
        weight *= exp(-fade);
        offset = turned(offset, stride);
    }
    return sum / total;
}

#endif
