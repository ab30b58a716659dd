#version 330 core
// Joins the parts of a light that lies across cells. The strongest part takes in those near it, and they give way.
#include "lacquer/sampling.glsl"

in vec2 uv;
layout(location = 0) out vec4 light; // As a share of the whole view's area.
layout(location = 1) out vec4 place;
uniform sampler2D lights;
uniform sampler2D places;
uniform vec2 resolution;

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    vec3 own = texelFetch(places, cell, 0).xyz;
    vec3 sum = vec3(0.0);
    vec3 moment = vec3(0.0);
    float left = 1.0;
    for (int i = 0; i < 9; ++i) {
        ivec2 other = cell + ivec2(i % 3 - 1, i / 3 - 1);
        vec3 there = fetchClamped(places, other).xyz;
        vec2 apart = abs(there.xy - own.xy) * resolution;
        bool inside = other == clamp(other, ivec2(0), ivec2(resolution) - 1);
        float near = inside ? 1.0 - smoothstep(0.7, 1.0, max(apart.x, apart.y)) : 0.0;
        // Of two equal parts, the first is the stronger.
        if (i < 4 ? there.z >= own.z : there.z > own.z) {
            left *= 1.0 - near;
        } else {
            sum += near * fetchClamped(lights, other).rgb;
            moment += near * there.z * vec3(there.xy, 1.0);
        }
    }
    light = vec4(left * sum / (resolution.x * resolution.y), 1.0);
    place = vec4(moment.xy / moment.z, left * moment.z, 1.0);
}
