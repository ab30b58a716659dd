#include "lacquer/sampling.glsl"

uniform sampler2D picture;
uniform sampler2D motion;
uniform sampler2D tiles;
uniform vec2 resolution;
uniform int samples;

// The line of taps through a pixel, along the strongest motion nearby. A step is one pixel along its longer axis.
struct Path {
    vec2 heading;   // One step, in pixels.
    float perSpeed; // Turns a speed into the steps that it sweeps to each side.
    int pairs;      // Of taps, one on each side.
    int stride;     // Steps from each tap to the next.
};

Path pathAt(vec2 at) {
    vec2 sweep = fetchAt(tiles, at).xy * resolution.y;
    float reach = max(max(abs(sweep.x), abs(sweep.y)), 1e-6);
    float stride = max(ceil(reach / (float(samples / 2) + 0.5)), 1.0);
    return Path(sweep / reach, resolution.y * reach / max(length(sweep), 1e-6), int(reach / stride + 0.49), int(stride));
}

ivec2 pixelAlong(Path path, int steps) {
    return clamp(ivec2(gl_FragCoord.xy + float(steps) * path.heading + 0.0137), ivec2(0), ivec2(resolution) - 1);
}

// Of two speeds with their view distances, the speed of the nearer surface.
float speedInFront(vec2 here, vec2 there) {
    return mix(there.x, here.x, clamp(0.5 + (there.y - here.y) / (0.02 * abs(here.y) + 1e-4), 0.0, 1.0));
}
