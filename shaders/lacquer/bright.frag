#version 330 core
// The bright part of a picture, weighed by alpha, for a smaller target. Each texel averages just the area that it
// covers, with weights that fall with brightness (Karis, 2013), so that lone pixels do not flicker.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform vec2 extent = vec2(1.0); // How much more than the source the target covers. What lies outside weighs nothing.
uniform float threshold = 0.0;
uniform float fireflyLimit = 64.0;

void main() {
    vec2 size = vec2(textureSize(source, 0));
    vec2 ratio = size * extent / resolution;
    vec2 low = (gl_FragCoord.xy - 0.5 - 0.5 * resolution) * ratio + 0.5 * size;
    vec2 high = low + ratio;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    vec2 first = floor(low + 0.01);
    vec2 pixel = first;
    do {
        vec2 inside = clamp(pixel, vec2(0.0), size - 1.0);
        vec4 c = finite(texelFetch(source, ivec2(inside), 0));
        vec4 light = vec4(brightPart(c.rgb, threshold), 1.0) * (inside == pixel ? alphaWeight(c.a) : 0.0);
        vec2 covered = min(pixel + 1.0, high) - max(pixel, low);
        float weight = covered.x * covered.y / (1.0 + luminance(light.rgb) / fireflyLimit);
        sum += weight * light;
        total += weight;
        pixel = pixel.x + 1.01 < high.x ? pixel + vec2(1.0, 0.0) : vec2(first.x, pixel.y + 1.0);
    } while (pixel.y + 0.01 < high.y);
    color = settled(sum / total);
}
