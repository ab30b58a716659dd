#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D sum; // Weighted colours, and in alpha the share of the background that shows through.
uniform sampler2D weights;

void main() {
    vec4 total = texture(sum, uv);
    color = vec4(total.rgb / max(texture(weights, uv).r, 1e-5), 1.0 - total.a);
}
