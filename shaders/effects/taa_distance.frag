#version 330 core
// Hands the steady view distance to later effects.
#include "taa_surface.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = vec4(unpacked(texture(source, uv)).ahead); }
