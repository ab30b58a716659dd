#version 330 core
// Uneven haze around the source, which moves light from some directions into others. Open sky casts no shadows, and
// without this would give only a glow.
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D sun;
uniform vec2 resolution;
uniform float shafts;
uniform int beams;
uniform float drift;

void main() {
    vec2 offset = (uv - texelFetch(sun, ivec2(0), 0).xy) * aspectOf(resolution);
    float away = max(length(offset), 1e-6);
    // Noise on a circle has no seam. A beam and the gap beside it take about three of its cells.
    vec2 around = offset / away * float(beams) * (3.0 / (2.0 * pi));
    float haze = 0.65 * valueNoise(0.6 * around + drift, 1).x + 0.35 * valueNoise(1.5 * around - drift, 2).x;
    float beam = 2.6 * smoothstep(0.35, 0.75, haze);
    // Close to the source, the beams would be finer than the texels.
    color = texture(source, uv) * mix(1.0, beam, shafts * smoothstep(0.0, 0.003 * float(beams), away));
}
