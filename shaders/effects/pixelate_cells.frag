#version 330 core
// The mean of 4×4 places in each cell, weighed by alpha.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 texelSize;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; ++i) sum += weigh(fetchAt(source, uv + (vec2(i & 3, i >> 2) - 1.5) / 4.0 * texelSize));
    color = settled(unweigh(sum / 16.0));
}
