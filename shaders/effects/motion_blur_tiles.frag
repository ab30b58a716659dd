#version 330 core
// The longest sweep among 8×8 places in each tile.
#include "motion_blur_sweep.glsl"

in vec2 uv;
out vec4 color;
uniform vec2 texelSize;

void main() {
    vec2 longest = vec2(0.0);
    for (int i = 0; i < 64; ++i)
        longest = longer(longest, sweep(fetchAt(velocity, uv + (vec2(i & 7, i >> 3) - 3.5) / 8.0 * texelSize)));
    color = vec4(longest, 0.0, 1.0);
}
