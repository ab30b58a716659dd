#version 330 core
// The longest sweep of each tile and those around it: all that can reach its pixels.
#include "motion_blur_sweep.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    vec2 longest = texture(source, uv).xy;
    for (int i = 0; i < 9; ++i) longest = longer(longest, neighbor(source, uv, i % 3 - 1, i / 3 - 1).xy);
    color = vec4(longest, 0.0, 1.0);
}
