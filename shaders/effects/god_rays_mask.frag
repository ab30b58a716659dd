#version 330 core
// Keeps the light that belongs to the source.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D sun;
uniform vec2 resolution;
uniform int aim;
uniform float radius;

void main() {
    vec3 light = texelFetch(sun, ivec2(0), 0).xyz;
    float near = 1.0 - smoothstep(0.0, radius, length((uv - light.xy) * aspectOf(resolution)));
    vec3 c = texture(source, uv).rgb;
    // A source's glow grows brighter toward it. What outshines the way there is another lamp, which casts no beam.
    float onTheWay = 0.0;
    for (int i = 0; i < 3; ++i)
        onTheWay = max(onTheWay, maxChannel(fetchAt(source, mix(light.xy, uv, 0.35 + 0.15 * float(i))).rgb));
    if (aim == 0) c *= min(1.5 * onTheWay / max(maxChannel(c), 1e-6), 1.0);
    // Compressed, or the sun itself would drown the shafts from the sky around it.
    color = vec4(light.z * near * c / (1.0 + 0.5 * maxChannel(c)), 1.0);
}
