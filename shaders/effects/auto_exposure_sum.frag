#version 330 core
// Adds up all the texels that each pixel covers.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;

void main() {
    ivec4 cell = coveredTexels(source, gl_FragCoord.xy, resolution);
    color = vec4(0.0);
    for (int y = cell.y; y < cell.w; ++y)
        for (int x = cell.x; x < cell.z; ++x) color += texelFetch(source, ivec2(x, y), 0);
}
