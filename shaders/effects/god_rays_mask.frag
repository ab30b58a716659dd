#version 330 core
// Keeps the light that is near the source, at the size of the rays' target.
#include "god_rays_source.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float radius;

void main() {
    vec3 light = lightSource();
    float near = 1.0 - smoothstep(0.0, radius, length((uv - light.xy) * aspectOf(resolution)));
    color = light.z * near * tent(source, uv, 0.25 / resolution);
}
