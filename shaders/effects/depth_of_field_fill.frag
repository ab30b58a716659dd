#version 330 core
// Closes the gaps between the taps of the gather.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D picture;
uniform sampler2D spread;
uniform vec2 resolution;

void main() {
    float gap = texture(spread, uv).r / sqrt(float(samples));
    color = settled(tent(picture, uv, 0.7 * gap / aspectOf(resolution)));
}
