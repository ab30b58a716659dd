#version 330 core
// Lays the near layer over the far one, or over the pixel itself where that is nearly sharp.
#include "depth_of_field_lens.glsl"
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D far;
uniform sampler2D near;
uniform sampler2D weights;

// A blur that is finer than the cells, from a ring of pixels that has the same spread as the disc.
vec4 slightlyBlurred(ivec2 pixel, float radius) {
    vec4 own = weigh(texture(source, uv));
    float ring = max(0.8 * radius, 1.0);
    float share = 0.5 * radius * radius / (ring * ring);
    int taps = radius < 0.35 ? 0 : radius < 2.0 ? 4 : 8;
    vec2 turn = radius < 2.0 ? vec2(0.0, 1.0) : vec2(sqrt(0.5));
    vec2 offset = vec2(ring, 0.0);
    vec4 change = vec4(0.0);
    for (int i = 0; i < taps; ++i) {
        change += weigh(fetchClamped(source, pixel + ivec2(floor(offset + 0.5)))) - own;
        offset = turned(offset, turn);
    }
    return own + change * share / float(max(taps, 1));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float radius = confusion(pixel, texelFetch(focus, ivec2(0), 0).r);
    vec2 shares = layerShares(radius);
    float inCells = shares.x + shares.y;
    vec2 at = gl_FragCoord.xy / vec2(cell * textureSize(far, 0));
    vec3 weight = texture(weights, at).xyz;
    // Beside the outline of something much nearer, the ring would bring that outline back.
    float clear = 1.0 - smoothstep(0.0, 0.05, weight.z - 4.0 * shares.y);
    vec4 own = slightlyBlurred(pixel, inCells < 1.0 ? clear * abs(radius) * float(cell) : 0.0);

    vec4 front = texture(near, at);
    // Where the far layer has nothing to show, the near one stands in for it, or else the pixel.
    vec4 standIn = (front + 1e-3 * own) / (weight.y + 1e-3);
    vec4 behind = (texture(far, at) + 2e-5 * standIn) / (weight.x + 2e-5);
    color = unweigh(sameWeight(front + (1.0 - weight.y) * mix(own, behind, inCells), own));
}
