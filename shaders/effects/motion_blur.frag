#version 330 core
// Gathers along the strongest motion nearby, so that objects smear past their outlines (McGuire et al., "A
// Reconstruction Filter for Plausible Motion Blur", 2012, with the weights of Jimenez, 2014).
#include "lacquer/alpha.glsl"
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D picture;
uniform sampler2D motion;
uniform sampler2D tiles;
uniform vec2 resolution;
uniform int samples;

// A tap in front counts if it sweeps over this pixel; one behind, if this pixel sweeps away from it.
float tapWeight(vec2 here, vec2 there, float away, float spacing) {
    float behind = clamp(0.5 + (there.y - here.y) / (0.02 * abs(here.y) + 1e-4), 0.0, 1.0);
    vec2 reaches = clamp((vec2(there.x, here.x) - away) / spacing + 1.0, 0.0, 1.0);
    return mix(reaches.x, reaches.y, behind);
}

void main() {
    vec4 center = texture(picture, uv);
    vec2 here = texture(motion, uv).xy;
    vec2 sweep = fetchAt(tiles, uv).xy;
    float reach = length(sweep);
    int pairs = min(int(reach * resolution.y + 0.49), samples / 2);
    float phase = bayer(ivec2(gl_FragCoord.xy));
    float spacing = reach / float(max(pairs, 1));
    vec4 change = vec4(0.0);
    for (int i = 0; i < pairs; ++i) {
        float t = (float(i) + phase) / float(pairs);
        vec2 offset = t * sweep / aspectOf(resolution);
        vec2 a = fetchAt(motion, uv + offset).xy;
        vec2 b = fetchAt(motion, uv - offset).xy;
        vec2 weights = vec2(tapWeight(here, a, t * reach, spacing), tapWeight(here, b, t * reach, spacing));
        // The background that a moving object hides is guessed from the opposite tap.
        if (a.y > 1.02 * b.y && b.x > a.x) weights.x = weights.y;
        if (b.y > 1.02 * a.y && a.x > b.x) weights.y = weights.x;
        change += weights.x * (fetchAt(picture, uv + offset) - center);
        change += weights.y * (fetchAt(picture, uv - offset) - center);
    }
    color = unweigh(center + change / float(2 * max(pairs, 1)));
}
