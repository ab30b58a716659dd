#version 330 core
// A nine-tap binomial blur along one axis.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform bool vertical;
uniform int spacing = 1; // Texels between taps.

const float weights[5] = float[](70.0, 56.0, 28.0, 8.0, 1.0);

vec4 tap(vec2 at) { return finite(texture(source, at)); }

void main() {
    vec2 stride = float(spacing) * (vertical ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) / vec2(textureSize(source, 0));
    vec4 sum = weights[0] * tap(uv);
    for (int i = 1; i < 5; ++i) sum += weights[i] * (tap(uv + stride * float(i)) + tap(uv - stride * float(i)));
    color = sum / 256.0;
}
