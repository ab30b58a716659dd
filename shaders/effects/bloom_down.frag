#version 330 core
// Halves with the 13 taps of Jimenez, "Next Generation Post Processing in Call of Duty" (2014).
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 texelSize;

void main() {
    vec2 x = vec2(texelSize.x, 0.0);
    vec2 y = vec2(0.0, texelSize.y);
    vec4 sides = texture(source, uv - x) + texture(source, uv + x) + texture(source, uv - y) + texture(source, uv + y);
    color = settled(0.5 * tent(source, uv, 0.5 * texelSize) + 0.125 * tent(source, uv, texelSize) + 0.0625 * sides +
                    0.125 * texture(source, uv));
}
