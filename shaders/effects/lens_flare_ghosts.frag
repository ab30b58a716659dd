#version 330 core
// Reflections between lens elements: copies of the bright parts, scaled about the middle of the picture, and a ring
// (after Chapman, "Pseudo Lens Flare", 2013).
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float ghosts;
uniform float halo;
uniform float haloRadius;
uniform float dispersion;

// Magnification, and the colour of the coating that reflects it.
const vec4 elements[5] = vec4[](vec4(-2.1, 0.1, 0.25, 0.6), vec4(-0.9, 0.9, 0.7, 0.5), vec4(-0.55, 0.35, 0.8, 1.0),
                                vec4(-0.28, 0.8, 0.35, 1.0), vec4(0.42, 0.35, 0.6, 1.0));

// Light fades toward the frame's edge, so that its ghosts do not pop when it leaves.
vec3 lightAt(vec2 offset, float footprint) {
    vec2 inside = 1.0 - smoothstep(0.35, 0.5, abs(offset));
    float level = log2(footprint * float(textureSize(source, 0).y));
    return inside.x * inside.y * textureLod(source, 0.5 + offset, level).rgb;
}

vec3 dispersed(vec2 offset, float footprint) {
    float spread = 0.03 * dispersion;
    return vec3(lightAt(offset * (1.0 - spread), footprint).r, lightAt(offset, footprint).g,
                lightAt(offset * (1.0 + spread), footprint).b);
}

void main() {
    vec2 offset = uv - 0.5;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 5; ++i) {
        float scale = elements[i].x;
        sum += ghosts * elements[i].yzw * dispersed(offset / scale, 0.008 / abs(scale));
    }
    float radius = max(length(offset * aspectOf(resolution)), 1e-4);
    float ring = 1.0 - smoothstep(0.0, 0.25 * haloRadius, abs(radius - haloRadius));
    // The ring shows what lies across the middle from it, squeezed toward its own line.
    sum += halo * ring * dispersed(-offset / radius * (0.3 + 6.0 * (radius - haloRadius)), 0.03);
    color = vec4(0.2 * sum, 1.0);
}
