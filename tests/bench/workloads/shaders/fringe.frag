#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    vec2 shift = 0.01 * (uv - 0.5);
    color = vec4(texture(source, uv + shift).r, texture(source, uv).g, texture(source, uv - shift).b, 1.0);
}
