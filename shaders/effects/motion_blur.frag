#version 330 core
// Fills the gaps between the taps of a long smear, and lays it over the picture. What is at rest stays sharp under it.
#include "lacquer/alpha.glsl"
#include "motion_blur_path.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D smear;
uniform sampler2D cover;

void main() {
    Path path = pathAt(uv);
    vec2 here = texture(motion, uv).xy;
    bool atRest = here.x * path.perSpeed < 1.0;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    int last = path.stride / 2;
    for (int steps = -last; steps <= last; ++steps) {
        ivec2 pixel = pixelAlong(path, steps);
        vec2 there = texelFetch(motion, pixel, 0).xy;
        // The outline of something slow is not smeared by what passes behind it.
        bool outline = abs(there.y - here.y) > 0.02 * abs(here.y) &&
                       speedInFront(here, there) * path.perSpeed < abs(float(steps));
        float weight = outline ? 0.0 : 2 * abs(steps) == path.stride ? 0.5 : 1.0;
        vec4 under = texelFetch(picture, atRest ? ivec2(gl_FragCoord.xy) : pixel, 0);
        sum += weight * sameWeight(texelFetch(smear, pixel, 0) + max(1.0 - texelFetch(cover, pixel, 0).r, 0.0) * under, under);
        total += weight;
    }
    color = unweigh(sum / total);
}
