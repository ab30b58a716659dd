#version 330 core
// One moment of the wave. Its motion is in the keys of shockwave.json.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform vec2 center;
uniform float radius;
uniform float thickness;
uniform float strength;
uniform float flash;
uniform vec3 tint;
uniform float fringe;

void main() {
    vec2 away = (uv - center) * aspectOf(resolution);
    float reach = length(away);
    // -1 at the ring's inner edge, and 1 at its outer one.
    float across = clamp((reach - radius) / thickness, -1.0, 1.0);
    float crest = (1.0 - across * across) * (1.0 - across * across);

    // The ring is a lens, which draws the picture from both sides toward its crest. The middle has no direction to bend in.
    float bend = strength * thickness * across * crest * smoothstep(0.0, thickness, reach);
    vec2 shift = bend * away / max(reach, 1e-6) / aspectOf(resolution);
    color = texture(source, uv - shift);
    color.r = texture(source, uv - shift * (1.0 - fringe)).r;
    color.b = texture(source, uv - shift * (1.0 + fringe)).b;
    color.rgb += flash * tint * pow(crest, 6.0) * (0.15 + color.rgb);
}
