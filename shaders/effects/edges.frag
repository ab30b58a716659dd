#version 330 core
// Draws where luma changes.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D luma;
uniform float strength;
uniform float size;
uniform vec4 ink;
uniform vec4 paper;

void main() {
    float edge = min(strength * length(slope(luma, uv, size)), 1.0);
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(mix(c.rgb, paper.rgb, paper.a), ink.rgb, edge * ink.a), c.a);
}
