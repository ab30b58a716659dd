#version 330 core
// Applies the adapted exposure.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D stops;
uniform float compensation;

void main() {
    vec4 c = texture(source, uv);
    color = vec4(min(c.rgb * exp2(texelFetch(stops, ivec2(0), 0).r + compensation), maxHalf), c.a);
}
