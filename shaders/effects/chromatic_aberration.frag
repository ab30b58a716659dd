#version 330 core
// A lens whose magnification depends on wavelength: four taps along the radius, from red to blue.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float amount;

const vec3 spectrum[4] = vec3[](vec3(0.65, 0.0, 0.0), vec3(0.35, 0.5, 0.0), vec3(0.0, 0.5, 0.35), vec3(0.0, 0.0, 0.65));

void main() {
    vec2 aspect = aspectOf(resolution);
    vec2 offset = (uv - 0.5) * aspect / (0.5 * length(aspect));
    vec2 fringe = amount * offset * length(offset) / aspect;
    vec3 sum = vec3(0.0);
    vec3 weights = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec4 c = texture(source, uv + (float(i) / 3.0 - 0.5) * fringe);
        sum += spectrum[i] * c.rgb;
        weights += spectrum[i] * c.a;
    }
    // Each channel is divided by its own coverage, so that silhouettes get no dark rim.
    color = vec4(sum / weights, unweigh(vec4(weights.g)).a);
}
