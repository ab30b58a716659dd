#version 330 core
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float threshold;

void main() {
    vec4 pixel = finite(texture(source, uv));
    color = vec4(max(pixel.rgb - threshold, 0.0), pixel.a);
}
