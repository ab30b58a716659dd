#version 330 core
// The widest near circle in each tile of cells, and the greatest share that the far layer has there.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D circles;
uniform int tile;

void main() {
    vec2 most = vec2(0.0);
    for (int y = 0; y < tile; ++y)
        for (int x = 0; x < tile; ++x)
            most = max(most, fetchClamped(circles, ivec2(gl_FragCoord.xy) * tile + ivec2(x, y)).zy);
    color = vec4(most, 0.0, 1.0);
}
