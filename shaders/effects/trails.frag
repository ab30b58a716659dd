#version 330 core
// Lets earlier frames linger, weighed by alpha.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D previous;
uniform bool historyValid;
uniform float deltaTime;
uniform float halfLife;
uniform float lighten;

void main() {
    vec4 current = weigh(texture(source, uv));
    vec4 last = historyValid ? texture(previous, uv) : current;
    // Trails fade a little even while time stands still, or a paused view would never change.
    float kept = exp2(-max(abs(deltaTime), 1.0 / 500.0) / max(halfLife, 1e-5));
    vec4 faded = mix(current, last, kept);
    color = mix(faded, max(faded, current), lighten);
}
