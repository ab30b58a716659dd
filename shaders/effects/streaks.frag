#version 330 core
// Spreads light sideways, fading exponentially. What would leave the picture is lost.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float fade; // From one texel to the next.

const int taps = 30; // To each side: five times the reach.

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int last = min(texel.x + taps, textureSize(source, 0).x - 1);
    // Ending at 0 leaves no edge where the taps stop.
    float end = exp(-fade * float(taps + 1));
    vec3 sum = vec3(0.0);
    for (int x = max(texel.x - taps, 0); x <= last; ++x)
        sum += (exp(-fade * abs(float(x - texel.x))) - end) * texelFetch(source, ivec2(x, texel.y), 0).rgb;
    float kept = exp(-fade);
    color = vec4(sum / ((1.0 + kept - 2.0 * end) / (1.0 - kept) - float(2 * taps + 1) * end), 1.0);
}
