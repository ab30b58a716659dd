#version 330 core
// A smaller picture, weighed by alpha, and its circles of confusion.
#include "depth_of_field_lens.glsl"
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 circle;
uniform sampler2D source;
uniform sampler2D depth;
uniform vec2 resolution;

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    float radius = 0.0;
    ivec4 cell = coveredTexels(source, gl_FragCoord.xy, resolution);
    for (int y = cell.y; y < cell.w; ++y)
        for (int x = cell.x; x < cell.z; ++x) {
            float blur = confusion(fetchAt(depth, (vec2(x, y) + 0.5) / vec2(textureSize(source, 0))).r);
            // Sharp pixels count for little, or their colour would bleed into the blur beside them.
            float weight = abs(blur) + 1e-4;
            sum += weight * weigh(texelFetch(source, ivec2(x, y), 0));
            radius += weight * blur;
            total += weight;
        }
    color = settled(sum / total);
    circle = vec4(radius / total);
}
