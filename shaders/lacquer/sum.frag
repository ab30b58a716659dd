#version 330 core
// Adds up blocks of 8×8 texels.

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    color = vec4(0.0);
    for (int i = 0; i < 64; ++i) color += texelFetch(source, 8 * ivec2(gl_FragCoord.xy) + ivec2(i & 7, i >> 3), 0);
}
