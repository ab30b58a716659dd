#version 330 core
// Keeps luminance, and drops colour.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float amount;

void main() {
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, vec3(luminance(c.rgb)), amount), c.a);
}
