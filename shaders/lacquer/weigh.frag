#version 330 core
// Premultiplies, so that later steps can filter. It fuses with whatever came before.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = weigh(texture(source, uv)); }
