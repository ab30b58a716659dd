#version 330 core
// Darkens by the occlusion of those nearby half-size texels that lie on the same surface. Emitted light stays.
#include "lacquer/camera.glsl"
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"
#include "ssao_weight.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform sampler2D occlusion;
uniform sampler2D emission;
uniform float intensity;

void main() {
    float z = texture(depth, uv).r;
    float ahead = inRadii(viewDistance(z));
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
        vec2 there = fetchClamped(occlusion, (pixel + corner(i)) >> 1).rg;
        sum += vec2(there.r, 1.0) * sameSurface(ahead, there.g);
    }
    vec4 c = texture(source, uv);
    float open = isSky(z) ? 1.0 : exp2(-8.0 * intensity * sum.x / sum.y);
    color = vec4(open * c.rgb + (1.0 - open) * emittedPart(c.rgb, texture(emission, uv).rgb), c.a);
}
