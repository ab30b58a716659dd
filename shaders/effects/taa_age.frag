#version 330 core
// Counts the frames that the history holds.

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = vec4(min(texelFetch(source, ivec2(0), 0).r + 1.0, 1024.0)); }
