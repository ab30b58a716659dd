#version 330 core
// A running blend never stops rippling. But where nothing changes, a pixel's samples repeat with the jitter. Once a
// whole cycle of them has, the pixel shows their exact mean, until one differs.
#include "lacquer/alpha.glsl"
#include "taa_samples.glsl"
#include "taa_surface.glsl"

in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 cycle;
layout(location = 2) out vec4 repeats;
uniform sampler2D source;
uniform sampler2D blended;
uniform sampler2D surface;
uniform sampler2D signature;
uniform sampler2D earlierSignature;
uniform sampler2D previousCycle;
uniform sampler2D previousRepeats;

void main() {
    vec2 moved = unpacked(texture(surface, uv)).motion;
    bool same = abs(texture(signature, uv).r - texture(earlierSignature, uv).r) < 0.002 && dot(moved, moved) < 1e-4;
    Gathered gathered = gatherSamples(source, uv);
    vec4 current = gathered.color;
    vec2 before = texture(previousRepeats, uv).xy;
    // As in taa.frag, light beyond white counts for less.
    vec2 added = vec2(1.0, gathered.confidence / clamp(dot(current.rgb, vec3(0.25, 0.5, 0.25)), 1.0, 1e4)) * float(before.x < cycleLength);
    vec2 now = before + added;
    cycle = settled(mix(texture(previousCycle, uv), current, added.y / now.y));
    repeats = vec4(same ? now : vec2(0.0), 0.0, 1.0);
    color = repeats.x == cycleLength ? cycle : texture(blended, uv);
}
