#version 330 core
// Film grain, strongest in the middle tones, and gone in black and white.
#include "lacquer/color.glsl"
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float time;
uniform float intensity;
uniform float size;
uniform float colored;
uniform float rate;

void main() {
    int seed = tick(time, rate);
    // Grains smaller than a pixel average out in it.
    float pixels = size * resolution.y;
    // The lattice is turned, and moves with each frame, so that it does not show.
    vec2 position = turned(gl_FragCoord.xy / max(pixels, 1.0), vec2(0.8, 0.6)) + random4(ivec2(0), seed).xy;
    vec4 noise = (valueNoise(position, seed) - 0.5) * min(pixels, 1.0);
    vec4 c = texture(source, uv);
    float tone = clamp(luminance(c.rgb), 0.0, 1.0);
    vec3 change = 2.0 * intensity * sqrt(tone) * (1.0 - tone) * mix(noise.www, noise.rgb, colored);
    color = vec4(max(c.rgb + change, min(c.rgb, 0.0)), c.a);
}
