#version 330 core
// A worn print: toned, unsteady in the gate, flickering, scratched and dusty.
#include "lacquer/alpha.glsl"
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float time;
uniform float rate;
uniform float sepia;
uniform float flicker;
uniform float shake;
uniform float scratches;
uniform float dust;

// The share of a pixel that a mark covers, `away` from its middle. Both are in fractions of the height.
float mark(float away, float radius) {
    float blur = max(radius, 1.0 / resolution.y);
    return max(1.0 - away / blur, 0.0) * radius / blur;
}

// At most one scratch in each strip of the film. It lasts some frames, and wanders.
float scratch(vec2 place, int shot) {
    float strip = floor(place.x * 8.0);
    vec4 lasting = random4(ivec2(strip, 1), (shot + 3 * int(strip)) >> 3);
    vec4 passing = random4(ivec2(strip, 2), shot);
    float x = (strip + 0.1 + 0.7 * lasting.y + 0.05 * passing.x + 0.05 * place.y * lasting.z) / 8.0;
    float fading = 0.6 + 0.4 * sin(6.0 * place.y + 6.0 * passing.y);
    return step(lasting.x, 0.4 * scratches) * fading * mark(abs(place.x - x), 0.0008 + 0.0014 * lasting.w);
}

// At most one speck in each square, for one frame.
float speck(vec2 place, int shot) {
    vec2 cell = floor(place * 7.0);
    vec4 chance = random4(ivec2(cell) + 8, shot);
    vec2 offset = turned(place - (cell + 0.2 + 0.6 * chance.yz) / 7.0, unitVector(40.0 * chance.y));
    offset.y += 25.0 * offset.x * offset.x;
    float size = 0.002 + 0.004 * chance.w * chance.w;
    return step(chance.x, 0.3 * dust) * min(2.0 * mark(length(offset * vec2(1.0 - 0.7 * chance.z, 1.0)), size), 1.0);
}

void main() {
    int shot = tick(time, rate);
    vec4 chance = random4(ivec2(0), shot) - 0.5;
    vec2 aspect = aspectOf(resolution);
    vec4 c = unweigh(texture(source, uv + shake * vec2(0.8, 2.0) * chance.xy / aspect));
    vec3 light = clamp(c.rgb, 0.0, 1.0);
    float tone = luminance(light);
    vec3 toned = mix(vec3(0.07, 0.045, 0.03), vec3(1.0, 0.96, 0.86), tone);
    toned += tone * (1.0 - tone) * vec3(0.3, 0.03, -0.25);
    light = mix(light, toned, sepia) * (1.0 + flicker * chance.z);
    light = mix(light, vec3(0.9, 0.87, 0.8), 0.6 * scratch(uv * aspect, shot));
    color = vec4(light * (1.0 - 0.85 * speck(uv * aspect, shot)), c.a);
}
