#version 330 core
// One byte that changes when the sample does, by about a hundredth or more. It is never 0, which means no sample.

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    float light = dot(abs(texture(source, uv)), vec4(0.31, 0.47, 0.22, 0.003));
    color = vec4((1.0 + mod(floor(64.0 * log2(light + 1e-4)), 255.0)) / 255.0);
}
