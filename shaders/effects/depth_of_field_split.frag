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
uniform vec2 texelSize;

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    float radius = 0.0;
    for (int i = 0; i < 4; ++i) {
        vec2 at = uv + (0.4 * vec2(corner(i)) - 0.2) * texelSize;
        float blur = confusion(fetchAt(depth, at).r);
        // Sharp pixels count for little, or their colour would bleed into the blur beside them.
        float weight = abs(blur) + 1e-4;
        sum += weight * weigh(fetchAt(source, at));
        radius += weight * blur;
        total += weight;
    }
    color = settled(sum / total);
    circle = vec4(radius / total);
}
