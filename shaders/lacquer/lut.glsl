// Colour lookup tables, as Lacquer loads them from .cube files.
#ifndef LACQUER_LUT
#define LACQUER_LUT
#include "color.glsl"

// Tetrahedral interpolation in the first `size` texels of each axis. `at` runs from 0 to 1.
vec3 lutTetrahedral(sampler3D table, float size, vec3 at) {
    vec3 position = clamp(at, 0.0, 1.0) * (size - 1.0);
    ivec3 base = ivec3(min(position, size - 1.5));
    vec3 t = position - vec3(base);
    // The path from one corner to the opposite one takes the axes in falling order of t. Ties go to the earlier axis.
    ivec3 wins = ivec3(bvec3(t.x >= t.y, t.y >= t.z, t.z > t.x));
    ivec3 first = wins & (1 - wins.zxy);
    ivec3 firstTwo = wins | (1 - wins.zxy);
    float high = maxChannel(t);
    float low = minChannel(t);
    float middle = t.x + t.y + t.z - high - low;
    return (1.0 - high) * texelFetch(table, base, 0).rgb + (high - middle) * texelFetch(table, base + first, 0).rgb +
           (middle - low) * texelFetch(table, base + firstTwo, 0).rgb + low * texelFetch(table, base + 1, 0).rgb;
}

// One channel of a 1D table of `size` entries that starts at slice `slice`.
float lutCurve(sampler3D table, float slice, float size, float at, int channel) {
    float side = float(textureSize(table, 0).x);
    float position = clamp(at, 0.0, 1.0) * (size - 1.0);
    float entry = floor(min(position, size - 1.5));
    vec2 pair = vec2(entry, entry + 1.0);
    vec2 row = floor((pair + 0.5) / side);
    vec2 z = floor((row + 0.5) / side);
    vec2 x = pair - row * side;
    vec2 y = row - z * side;
    return mix(texelFetch(table, ivec3(x[0], y[0], slice + z[0]), 0)[channel],
               texelFetch(table, ivec3(x[1], y[1], slice + z[1]), 0)[channel], position - entry);
}

// Runs a colour through a .cube file's tables, or through any volume that is a cube.
vec3 applyLut(sampler3D table, vec3 c) {
    ivec3 size = textureSize(table, 0);
    vec4 cubeLow = vec4(0.0, 0.0, 0.0, size.x);
    vec3 cubeHigh = vec3(1.0);
    if (size.z > size.x) {
        int last = size.z - 1;
        cubeLow = texelFetch(table, ivec3(0, 1, last), 0);
        cubeHigh = texelFetch(table, ivec3(1, 1, last), 0).rgb;
        vec4 curveLow = texelFetch(table, ivec3(0, 0, last), 0);
        if (curveLow.a > 0.0) {
            vec3 at = (c - curveLow.rgb) / (texelFetch(table, ivec3(1, 0, last), 0).rgb - curveLow.rgb);
            for (int i = 0; i < 3; ++i) c[i] = lutCurve(table, cubeLow.a, curveLow.a, at[i], i);
        }
    }
    return cubeLow.a > 0.0 ? lutTetrahedral(table, cubeLow.a, (c - cubeLow.rgb) / (cubeHigh - cubeLow.rgb)) : c;
}

#endif
