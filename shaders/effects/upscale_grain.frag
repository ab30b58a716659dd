#version 330 core
// The structure tensor of the 3×3 texels around each one: the mean of its gradient times itself, over all channels.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

vec4 at(ivec2 offset) { return clamp(neighbor(source, uv, offset.x, offset.y), 0.0, 1.0); }

void main() {
    vec3 tensor = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 first = corner(i) - 1;
        vec4 rising = at(first + 1) - at(first);
        vec4 falling = at(first + ivec2(1, 0)) - at(first + ivec2(0, 1));
        vec4 x = rising + falling;
        vec4 y = rising - falling;
        tensor += vec3(dot(x, x), dot(y, y), dot(x, y));
    }
    color = vec4(tensor, 1.0);
}
