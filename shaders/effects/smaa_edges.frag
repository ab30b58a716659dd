#version 330 core
// Whether a pixel has an edge on its left (red) and below it (green). An edge does not count beside one with twice its
// contrast, which the eye sees instead (Jimenez et al., "SMAA: Enhanced Subpixel Morphological Antialiasing", 2012).
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float threshold;

vec4 at(int x, int y) { return neighbor(source, uv, x, y); }

// In whole levels, so that ties fall one way on every driver.
float contrast(vec4 a, vec4 b) { return floor(255.0 * max(maxChannel(abs(a.rgb - b.rgb)), abs(a.a - b.a)) + 0.5); }

void main() {
    vec4 here = at(0, 0);
    vec4 left = at(-1, 0);
    vec4 below = at(0, -1);
    vec2 own = vec2(contrast(here, left), contrast(here, below));
    vec2 around = max(vec2(contrast(here, at(1, 0)), contrast(here, at(0, 1))),
                      vec2(contrast(left, at(-2, 0)), contrast(below, at(0, -2))));
    around = max(around, own);
    vec2 edges = step(max(255.0 * threshold, 0.5 * max(around.x, around.y)), own);
    if (edges == vec2(0.0)) discard;
    color = vec4(edges, 0.0, 1.0);
}
