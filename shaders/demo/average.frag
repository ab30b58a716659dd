#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D first;
uniform sampler2D second;

void main() { color = 0.5 * (texture(first, uv) + texture(second, uv)); }
