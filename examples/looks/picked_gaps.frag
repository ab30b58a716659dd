#version 330 core
// How many pixels it is along this row to the object, if that is near enough to matter.
#include "lacquer/sampling.glsl"

out vec4 gap;
uniform sampler2D ids;
uniform int object;
uniform float pixels;

void main() {
    int reach = int(pixels) + 1;
    int nearest = reach + 1;
    for (int x = -reach; x <= reach; ++x)
        if (int(fetchClamped(ids, ivec2(gl_FragCoord.xy) + ivec2(x, 0)).r) == object) nearest = min(nearest, abs(x));
    gap = vec4(nearest);
}
