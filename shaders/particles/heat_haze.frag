#version 330 core
// The haze is the thickness of a lens, so the picture moves along its slope.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D haze;
uniform vec2 resolution;
uniform float amount;

void main() {
    vec2 reach = 0.008 * vec2(resolution.y / resolution.x, 1.0);
    vec2 slope = vec2(texture(haze, uv + vec2(reach.x, 0.0)).r - texture(haze, uv - vec2(reach.x, 0.0)).r,
                      texture(haze, uv + vec2(0.0, reach.y)).r - texture(haze, uv - vec2(0.0, reach.y)).r);
    color = texture(source, uv + 4.0 * amount * reach * slope);
}
