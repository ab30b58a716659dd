#version 330 core
// Log luminance times its weight, and the weight, summed over the pixels in each cell of a grid.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float centerWeight;

void main() {
    ivec4 cell = coveredTexels(source, gl_FragCoord.xy, resolution);
    vec2 sum = vec2(0.0);
    for (int y = cell.y; y < cell.w; ++y)
        for (int x = cell.x; x < cell.z; ++x) {
            vec4 c = finite(texelFetch(source, ivec2(x, y), 0));
            float light = max(luminance(c.rgb), 1e-6);
            // Black bars and empty backgrounds say nothing about the light.
            sum += vec2(log2(light), 1.0) * alphaWeight(c.a) * light / (light + 1e-3);
        }
    color = vec4(sum * mix(1.0, exp(-12.0 * dot(uv - 0.5, uv - 0.5)), centerWeight), 0.0, 1.0);
}
