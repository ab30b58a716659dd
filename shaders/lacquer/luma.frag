#version 330 core
// The luma of an sRGB picture, from 0 to 1. Transparency counts as black, so that silhouettes are edges too.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    vec4 c = texture(source, uv);
    color = vec4(luminance(min(validLight(c.rgb), 1.0)) * alphaWeight(c.a));
}
