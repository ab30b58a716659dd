#version 330 core
// Inks the pixels that lie within `pixels` of the object.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D gaps;
uniform float pixels;
uniform vec4 ink;
uniform float fill;

void main() {
    int reach = int(pixels) + 1;
    float nearest = float(reach + 1);
    for (int y = -reach; y <= reach; ++y)
        nearest = min(nearest, length(vec2(fetchClamped(gaps, ivec2(gl_FragCoord.xy) + ivec2(0, y)).r, y)));

    float cover = nearest == 0.0 ? fill : clamp(pixels + 1.0 - nearest, 0.0, 1.0);
    color = mix(texture(source, uv), vec4(ink.rgb, 1.0), cover * ink.a);
}
