#version 330 core
// Mixes each pixel with its neighbours along one axis, by the areas that edges cut from it. Areas share out light,
// so this is done on linear colour.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D shares;

void main() {
    vec4 own = texture(shares, uv);
    bvec2 inside = lessThan(ivec2(gl_FragCoord.xy) + 1, textureSize(shares, 0));
    vec2 sideways = vec2(own.x, inside.x ? neighbor(shares, uv, 1, 0).y : 0.0);
    vec2 upright = vec2(own.z, inside.y ? neighbor(shares, uv, 0, 1).w : 0.0);
    bool level = sideways.x + sideways.y > upright.x + upright.y + 0.002;
    vec2 taken = level ? sideways : upright;
    color = texture(source, uv);
    if (taken == vec2(0.0)) return;

    ivec2 axis = level ? ivec2(1, 0) : ivec2(0, 1);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = unweigh((1.0 - taken.x - taken.y) * weigh(color) + taken.x * weigh(fetchClamped(source, pixel - axis)) +
                    taken.y * weigh(fetchClamped(source, pixel + axis)));
}
