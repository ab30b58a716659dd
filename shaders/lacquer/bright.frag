#version 330 core
// The bright part of a picture, weighed by alpha, for a target of half its size rounded up. Each 2×2 block is
// averaged with weights that fall with brightness (Karis, 2013), so that lone pixels do not flicker.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float threshold;
uniform float fireflyLimit = 64.0;

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; ++i) {
        vec4 c = finite(fetchClamped(source, 2 * ivec2(gl_FragCoord.xy) + corner(i)));
        vec4 light = vec4(brightPart(c.rgb, threshold), 1.0) * alphaWeight(c.a);
        float weight = fireflyLimit / (fireflyLimit + luminance(light.rgb));
        sum += weight * light;
        total += weight;
    }
    color = settled(sum / total);
}
