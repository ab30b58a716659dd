#version 330 core
// The first step in finding the lights of a picture: how much light each cell of a grid holds, and where in it.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
layout(location = 0) out vec4 light; // The cell's mean.
layout(location = 1) out vec4 place; // The light's middle in uv, and its strength.
uniform sampler2D source;
uniform vec2 resolution;
uniform float emphasis = 1.0; // A power of brightness. Above 1, a small bright light outweighs a wide dim one.

void main() {
    ivec4 cell = coveredTexels(source, gl_FragCoord.xy, resolution);
    vec3 sum = vec3(0.0);
    vec3 moment = vec3(0.0);
    for (int y = cell.y; y < cell.w; ++y)
        for (int x = cell.x; x < cell.z; ++x) {
            vec3 c = texelFetch(source, ivec2(x, y), 0).rgb;
            sum += c;
            moment += vec3(vec2(x, y) + 0.5, 1.0) * pow(max(luminance(c), 1e-6), emphasis);
        }
    float count = float((cell.z - cell.x) * (cell.w - cell.y));
    light = vec4(sum / count, 1.0);
    place = vec4(moment.xy / moment.z / vec2(textureSize(source, 0)), moment.z / count, 1.0);
}
