#version 330 core
// Light scattered on its way from one source: a fading streak toward it (Mitchell, GPU Gems 3, chapter 13).
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D sun;
uniform float stride;

void main() { color = streak(source, uv, texelFetch(sun, ivec2(0), 0).xy, stride, 0.0, 0.7 * stride); }
