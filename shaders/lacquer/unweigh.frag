#version 330 core
// Back to straight alpha. It fuses with its neighbours.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = unweigh(texture(source, uv)); }
