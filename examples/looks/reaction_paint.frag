#version 330 core
// Paints from where the pointer was in the last frame to where it is, so that a quick stroke has no gaps.
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 cell;
uniform sampler2D dish;
uniform sampler2D pen;
uniform vec4 pointer;
uniform vec2 resolution;
uniform float brush;
uniform bool erase;

void main() {
    cell = texelFetch(dish, ivec2(gl_FragCoord.xy), 0);
    vec4 last = texelFetch(pen, ivec2(0), 0);
    bool isDown = pointer.z > 0.0;
    bool wasDown = last.z > 0.0 && pointer.w <= 0.0;

    vec2 stroke = wasDown ? (last.xy - pointer.xy) * aspectOf(resolution) : vec2(0.0);
    vec2 here = (uv - pointer.xy) * aspectOf(resolution);
    float along = clamp(dot(here, stroke) / max(dot(stroke, stroke), 1e-12), 0.0, 1.0);
    // Bristles, since an even dab would only grow into rings.
    float seed = 0.5 * step(0.45, valueNoise(gl_FragCoord.xy / 3.0, 0).r);
    if (isDown && distance(here, along * stroke) < brush) cell = erase ? vec4(0.0) : vec4(seed, seed, 0.0, 0.0);
}
