#version 330 core
// Keeps the light that is near the source, at the size of the rays' target.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D sun;
uniform vec2 resolution;
uniform float radius;

void main() {
    vec3 light = texelFetch(sun, ivec2(0), 0).xyz;
    float near = 1.0 - smoothstep(0.0, radius, length((uv - light.xy) * aspectOf(resolution)));
    vec3 c = textureLod(source, uv, log2(float(textureSize(source, 0).y) / resolution.y)).rgb;
    // Compressed, or the sun itself would drown the shafts from the sky around it.
    color = vec4(light.z * near * c / (1.0 + 0.5 * maxChannel(c)), 1.0);
}
