#version 330 core
// Mixes one level with all the coarser ones. Every octave from `finest` to `widest` gets an equal share; both are
// fractional levels, so the glow has one shape at every resolution.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D coarser;
uniform float level;
uniform float finest;
uniform float widest;

void main() {
    float share = clamp(level - finest + 1.0, 0.0, 1.0) / max(widest + 1.0 - max(level, finest), 1.0);
    color = settled(mix(tent(coarser, uv, 0.5 / vec2(textureSize(coarser, 0))), texture(source, uv), share));
}
