#version 330 core
// Enlarges without filtering.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;

void main() {
    // The quarter moves pixel centres that lie on a border between cells to one side of it.
    color = texelFetch(source, ivec2((gl_FragCoord.xy * vec2(textureSize(source, 0)) + 0.25) / resolution), 0);
}
