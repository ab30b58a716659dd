#version 330 core
// Shades the picture toward its corners.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float intensity;
uniform float radius;
uniform float roundness;
uniform vec2 center;
uniform vec3 tint;

void main() {
    vec2 shape = mix(vec2(1.0), aspectOf(resolution), roundness);
    float outward = length((uv - center) * shape) / (0.5 * length(shape));
    vec4 c = finite(texture(source, uv));
    color = vec4(c.rgb * mix(vec3(1.0), tint, intensity * smoothstep(radius, 1.1, outward)), c.a);
}
