#version 330 core
// The view distance that is sharp: the given one, or that of what lies around `focusPoint`, approached over time.
#include "depth_of_field_distance.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D previous;
uniform bool historyValid;
uniform float deltaTime;
uniform float focusDistance;
uniform vec2 focusPoint;
uniform float focusTime;

void main() {
    // Lenses move in dioptres, in which the sky is close to everything that is far.
    float wanted = 0.0;
    ivec2 size = textureSize(depth, 0);
    for (int i = 0; i < 16; ++i) {
        ivec2 pixel = ivec2((focusPoint + 0.02 * discPoint(i, 16)) * vec2(size) + 0.0137);
        wanted += 0.0625 / distanceAt(clamp(pixel, ivec2(0), size - 1));
    }
    float last = historyValid ? 1.0 / texelFetch(previous, ivec2(0), 0).r : wanted;
    float kept = focusTime > 0.0 ? exp(-abs(deltaTime) / max(focusTime, 1e-6)) : 0.0;
    color = vec4(focusDistance > 0.0 ? max(focusDistance, 1e-4) : 1.0 / mix(wanted, last, kept));
}
