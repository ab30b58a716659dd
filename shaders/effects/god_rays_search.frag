#version 330 core
// Each cell's place, weighed by a high power of its brightness: summed up, the brightest light prevails.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;

void main() {
    float level = log2(2.0 * float(textureSize(source, 0).y) / resolution.y);
    float weight = pow(max(luminance(textureLod(source, uv, level).rgb), 1e-4), 6.0);
    color = vec4(uv * weight, weight, 0.0);
}
