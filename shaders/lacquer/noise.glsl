// Noise from integer arithmetic, which every driver computes alike.
#ifndef LACQUER_NOISE
#define LACQUER_NOISE

// An xorshift-multiply mixer, with the constants of Wellons, "Prospecting for Hash Functions" (2018).
uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint hash(ivec2 cell, int seed) {
    return hash(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + hash(uint(seed) + 1u));
}

// From 0 up to, but not including, 1.
float random(ivec2 cell, int seed) { return float(int(hash(cell, seed) >> 8)) / 16777216.0; }

// Four independent numbers between 0 and 1, of 8 bits each.
vec4 random4(ivec2 cell, int seed) {
    return (vec4(ivec4((uvec4(hash(cell, seed)) >> uvec4(0u, 8u, 16u, 24u)) & 255u)) + 0.5) / 256.0;
}

// `random4` at whole coordinates, and smooth between them.
vec4 valueNoise(vec2 position, int seed) {
    ivec2 cell = ivec2(floor(position));
    vec2 t = smoothstep(0.0, 1.0, position - vec2(cell));
    return mix(mix(random4(cell, seed), random4(cell + ivec2(1, 0), seed), t.x),
               mix(random4(cell + ivec2(0, 1), seed), random4(cell + ivec2(1, 1), seed), t.x), t.y);
}

// The 4×4 ordered-dither matrix (Bayer, 1973): sixteen evenly spaced numbers between 0 and 1.
float bayer(ivec2 pixel) {
    int diagonal = pixel.x ^ pixel.y;
    return (float((diagonal & 1) << 3 | (pixel.y & 1) << 2 | (diagonal & 2) | (pixel.y & 2) >> 1) + 0.5) / 16.0;
}

// A seed that changes `rate` times a second. The offset keeps common frame times away from the change.
// After some days a float `time` no longer tells frames apart. grain.json shows how to count in an expression instead.
int tick(float seconds, float rate) { return int(floor(seconds * rate + 0.0137)); }

#endif
