#version 330 core
// One round of a blur toward and around a point.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 center;
uniform float zoom;
uniform float spin;
uniform float part; // Of the whole way, between two taps.

void main() { color = settled(streak(source, uv, center, part * zoom, part * radians(spin), 0.0)); }
