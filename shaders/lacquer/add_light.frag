#version 330 core
// Adds a smaller picture of light, and keeps alpha.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D light;
uniform float intensity;
uniform vec3 tint;

void main() {
    vec4 c = texture(source, uv);
    color = vec4(min(c.rgb + intensity * tint * texture(light, uv).rgb, maxHalf), c.a);
}
