#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = texelFetch(source, ivec2(uv * vec2(textureSize(source, 0))), 0); }
