#version 330 core
// Moves the exposure, in stops, toward that which brings the log-average luminance to `key` (Reinhard et al., 2002).

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D previous;
uniform bool historyValid;
uniform float deltaTime;
uniform float key;
uniform float maxDarken;
uniform float maxBrighten;
uniform float darkenTime;
uniform float brightenTime;

void main() {
    vec2 sum = texelFetch(source, ivec2(0), 0).xy;
    float wanted = clamp(log2(key) - sum.x / max(sum.y, 1e-20), -maxDarken, maxBrighten);
    float last = historyValid ? texelFetch(previous, ivec2(0), 0).r : wanted;
    float seconds = wanted < last ? darkenTime : brightenTime;
    float kept = seconds > 0.0 ? exp(-abs(deltaTime) / max(seconds, 1e-6)) : 0.0;
    color = vec4(mix(wanted, last, kept));
}
