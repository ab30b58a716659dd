#version 330 core
// Halves with weights that overlap, so that a streak glides with its light and does not jump from texel to texel.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = tent(source, uv, 0.75 / vec2(textureSize(source, 0))); }
