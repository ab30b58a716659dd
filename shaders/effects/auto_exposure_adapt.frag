#version 330 core
// Moves the exposure, in stops, toward that which brings the log-average luminance to `key` (Reinhard et al., 2002).
// The average is taken over the middle of a histogram, so that neither black bars nor lamps move it.

in vec2 uv;
out vec4 color;
uniform sampler2D histogram;
uniform sampler2D previous;
uniform bool historyValid;
uniform float deltaTime;
uniform float key;
uniform float maxDarken;
uniform float maxBrighten;
uniform float darkenTime;
uniform float brightenTime;
uniform float ignoreDarkest;
uniform float ignoreBrightest;
uniform float range;

// The mean log luminance in a bin, and its weight, which fades to nothing in the two stops around `darkest`.
vec2 binAt(int index, float darkest) {
    vec2 sum = texelFetch(histogram, ivec2(index, 0), 0).xy;
    float level = sum.x / max(sum.y, 1e-20);
    return vec2(level, sum.y * smoothstep(-1.0, 1.0, level - darkest));
}

// The mean log luminance between two shares of the weight, counted from the dark end.
float meanBetween(float low, float high, float darkest) {
    int bins = textureSize(histogram, 0).x;
    float total = 1e-20;
    for (int i = 0; i < bins; ++i) total += binAt(i, darkest).y;
    float below = 0.0;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < bins; ++i) {
        vec2 bin = binAt(i, darkest);
        float above = below + bin.y / total;
        sum += vec2(bin.x, 1.0) * max(min(above, high) - max(below, low), 0.0);
        below = above;
    }
    return sum.x / max(sum.y, 1e-20);
}

void main() {
    float darkest = meanBetween(0.75, 0.85, -100.0) - range;
    float average = meanBetween(ignoreDarkest, max(1.0 - ignoreBrightest, ignoreDarkest + 0.01), darkest);
    float wanted = clamp(log2(key) - average, -maxDarken, maxBrighten);
    float last = historyValid ? texelFetch(previous, ivec2(0), 0).r : wanted;
    float seconds = wanted < last ? darkenTime : brightenTime;
    float kept = seconds > 0.0 ? exp(-abs(deltaTime) / max(seconds, 1e-6)) : 0.0;
    color = vec4(mix(wanted, last, kept));
}
