#version 330 core
// An unsharp mask that stays close to the range of the pixels around, so that edges get no halo.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float amount;
uniform float overshoot;

const ivec2 sides[4] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));

void main() {
    vec4 here = finite(texture(source, uv));
    vec3 sum = vec3(0.0);
    vec3 low = vec3(0.0);
    vec3 high = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec4 c = finite(neighbor(source, uv, sides[i].x, sides[i].y));
        // No step is greater than from black to white, or a very bright light would get a black rim.
        vec3 difference = clamp(c.rgb - here.rgb, -1.0, 1.0) * alphaWeight(c.a);
        sum += difference;
        low = min(low, difference);
        high = max(high, difference);
    }
    vec3 detail = -0.5 * amount * sum;
    vec3 change = mix(clamp(detail, low, high), detail, overshoot);
    color = vec4(max(here.rgb + change, min(here.rgb, 0.0)), here.a);
}
