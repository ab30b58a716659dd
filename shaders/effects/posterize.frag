#version 330 core
// Rounds each channel to a few levels.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform int levels;

void main() {
    vec4 c = texture(source, uv);
    float top = float(levels - 1);
    // A little over a half, so that exact halves go up on every driver.
    color = vec4(floor(clamp(c.rgb, 0.0, 1.0) * top + 0.501) / top, c.a);
}
