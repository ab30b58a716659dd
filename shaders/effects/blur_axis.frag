#version 330 core
// A Gaussian along one axis, to three standard deviations or more. One filtered tap reads two texels, and each weight
// follows from the last (Turkowski, GPU Gems 3, chapter 40).
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform bool vertical;
uniform float deviation; // In texels.

void main() {
    vec2 axis = (vertical ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) / vec2(textureSize(source, 0));
    float ratio = exp(-0.5 / max(deviation * deviation, 0.04));
    float growth = ratio * ratio;
    // The middle texel is shared between the first taps on both sides.
    float inner = 0.5;
    float outer = ratio;
    float texel = 0.0;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    do {
        float weight = inner + outer;
        vec2 offset = axis * (texel + outer / weight);
        sum += weight * (texture(source, uv - offset) + texture(source, uv + offset));
        total += 2.0 * weight;
        ratio *= growth;
        inner = outer * ratio;
        ratio *= growth;
        outer = inner * ratio;
        texel += 2.0;
    } while (texel < 3.1 * deviation + 0.5);
    color = settled(sum / total);
}
