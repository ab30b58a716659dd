#version 330 core
// One point in view space for each 2×2 block; an average would lie in the air. It is the nearer of two pixels, so
// that hairline cracks do not come out as rows of dots. It is given in radii.
#include "lacquer/camera.glsl"
#include "ssao_weight.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D depth;

void main() {
    ivec2 size = textureSize(depth, 0);
    ivec2 lower = 2 * ivec2(gl_FragCoord.xy);
    ivec2 upper = min(lower + ivec2(0, 1), size - 1);
    vec2 ahead = vec2(viewDistance(texelFetch(depth, lower, 0).r), viewDistance(texelFetch(depth, upper, 0).r));
    vec2 at = (vec2(ahead.y < ahead.x ? upper : lower) + 0.5) / vec2(size);
    color = vec4(viewPosition(at, min(ahead.x, ahead.y)) / worldRadius(), 1.0);
}
