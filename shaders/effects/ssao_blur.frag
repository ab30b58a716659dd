#version 330 core
// Averages four texels along one axis, but not across a step in depth.
#include "lacquer/sampling.glsl"
#include "ssao_weight.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform bool vertical;

void main() {
    color = texture(source, uv);
    vec2 sum = vec2(0.0);
    for (int i = -2; i <= 2; ++i) {
        vec2 there = neighbor(source, uv, vertical ? 0 : i, vertical ? i : 0).rg;
        sum += vec2(there.r, 1.0) * sameSurface(color.g, there.g) * (abs(i) == 2 ? 0.5 : 1.0);
    }
    color.r = sum.x / sum.y;
}
