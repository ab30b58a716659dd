#version 330 core
// The mean of all the pixels in each cell, weighed by alpha. A mean of such means is right too, so wide cells can be
// averaged across and then down: llvmpipe ends a shader's loops after 65,535 rounds.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;

// It decides the colour only where the whole cell is transparent.
const float hiddenWeight = 1e-20;

void main() {
    ivec4 cell = coveredTexels(source, gl_FragCoord.xy, resolution);
    ivec2 size = cell.zw - cell.xy;
    vec4 sum = vec4(0.0);
    for (int y = cell.y; y < cell.w; ++y)
        for (int x = cell.x; x < cell.z; ++x) {
            vec4 c = finite(texelFetch(source, ivec2(x, y), 0));
            sum += vec4(c.rgb, 1.0) * clamp(c.a, hiddenWeight, 1.0);
        }
    color = settled(vec4(sum.rgb / sum.a, sum.a / float(size.x * size.y)));
}
