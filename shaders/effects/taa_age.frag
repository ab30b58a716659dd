#version 330 core
// Counts the frames that the history holds. A resize clears that history, but not this count's own texel.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform bool historyValid;

void main() { color = vec4(historyValid ? min(texelFetch(source, ivec2(0), 0).r + 1.0, 1024.0) : 1.0); }
