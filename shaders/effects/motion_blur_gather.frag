#version 330 core
// Gathers along the strongest motion nearby, so that objects smear past their outlines (McGuire et al., "A
// Reconstruction Filter for Plausible Motion Blur", 2012, with the weights of Jimenez, 2014). Taps lie a whole number
// of pixels apart, and are not dithered, so the result has no noise.
#include "lacquer/alpha.glsl"
#include "motion_blur_path.glsl"

in vec2 uv;
layout(location = 0) out vec4 smear;
layout(location = 1) out vec4 cover;

// For what share of the time a tap shows here. One in front must sweep over this pixel. One behind shows while this
// pixel has swept away.
float tapWeight(Path path, vec2 here, vec2 there, int tap) {
    float reach = max(speedInFront(here, there) * path.perSpeed / float(path.stride), 0.5);
    return clamp(reach - float(tap) + 0.5, 0.0, 1.0) / (2.0 * reach);
}

void main() {
    Path path = pathAt(uv);
    vec2 here = texture(motion, uv).xy;
    // A pixel that moves is one of the taps of its own smear. One at rest shows wherever the smear leaves room.
    float ownReach = here.x * path.perSpeed;
    float total = smoothstep(0.5, 1.5, ownReach) * min(0.5 * float(path.stride) / max(ownReach, 0.5), 1.0);
    vec4 sum = total * texture(picture, uv);
    for (int tap = 1; tap <= path.pairs; ++tap) {
        ivec2 ahead = pixelAlong(path, tap * path.stride);
        ivec2 behind = pixelAlong(path, -tap * path.stride);
        vec2 a = texelFetch(motion, ahead, 0).xy;
        vec2 b = texelFetch(motion, behind, 0).xy;
        vec2 weights = vec2(tapWeight(path, here, a, tap), tapWeight(path, here, b, tap));
        sum += weights.x * texelFetch(picture, ahead, 0) + weights.y * texelFetch(picture, behind, 0);
        total += weights.x + weights.y;
    }
    smear = settled(sum / max(total, 1.0));
    cover = settled(vec4(min(total, 1.0)));
}
