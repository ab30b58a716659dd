#version 330 core
// How much of the sky above each point its surroundings hide, after McGuire et al., "Scalable Ambient Obscurance"
// (2012). Gives that and the view distance. Lengths are in radii.
// `samples` is a constant param.
#include "lacquer/camera.glsl"
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"
#include "ssao_weight.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D points;
uniform vec2 resolution;
uniform float bias;

vec3 pointAt(ivec2 texel) { return fetchClamped(points, texel).xyz; }

// Of the two steps along an axis, the one that stays on the surface. At the picture's edge there is only one.
vec3 tangent(ivec2 texel, vec3 here, ivec2 axis) {
    vec3 forward = pointAt(texel + axis) - here;
    vec3 backward = here - pointAt(texel - axis);
    bool first = any(lessThan(texel - axis, ivec2(0)));
    bool last = any(greaterThanEqual(texel + axis, textureSize(points, 0)));
    return first || (!last && abs(forward.z) < abs(backward.z)) ? forward : backward;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec3 here = pointAt(texel);
    vec3 normal = cross(tangent(texel, here, ivec2(1, 0)), tangent(texel, here, ivec2(0, 1)));
    normal *= sign(projectionMatrix[0][0] * projectionMatrix[1][1]) * inversesqrt(max(dot(normal, normal), 1e-36));

    float reach = resolution.y * min(worldRadius() / viewHeight(-here.z * worldRadius()), 0.2);
    // The pattern repeats every four texels, which the blur then averages exactly.
    float phase = bayer(texel);
    vec2 heading = unitVector(2.0 * pi * bayer(texel.yx + ivec2(1, 2)));
    float hidden = 0.0;
    for (int i = 0; i < samples; ++i) {
        vec2 offset = heading * (1.0 + reach * (float(i) + phase) / float(samples));
        heading = turned(heading, unitVector(goldenAngle));
        vec3 toward = pointAt(ivec2(floor(gl_FragCoord.xy + offset))) - here;
        float squared = dot(toward, toward);
        float elevation = dot(toward, normal) * inversesqrt(squared + 1e-4);
        hidden += max(elevation - bias, 0.0) * max(1.0 - squared / 2.25, 0.0);
    }
    color = vec4(hidden / (float(samples) * (1.0 - bias)), min(-here.z, maxHalf), 0.0, 1.0);
}
