#version 330 core
// A negative. Light beyond white turns black.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float amount;

void main() {
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, max(1.0 - c.rgb, 0.0), amount), c.a);
}
