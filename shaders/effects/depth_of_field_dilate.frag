#version 330 core
// The most of each tile and those around it: all that can reach its cells.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    color = vec4(0.0);
    for (int i = 0; i < 9; ++i) color = max(color, neighbor(source, uv, i % 3 - 1, i / 3 - 1));
}
