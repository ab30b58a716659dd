#include "lacquer/camera.glsl"

uniform sampler2D normals;
uniform mat4 viewMatrix;
uniform float maxSlope;

// The way from the eye through `at`, in view space.
vec3 sightThrough(vec2 at) { return normalize(viewPosition(at, 1.0) - viewPosition(at, 0.0)); }

// 1 for a surface that mirrors, fading to 0 in the five degrees past `maxSlope`. The backdrop has no normal, and gives 0.
float polish(vec3 normal) {
    float level = dot(normal, mat3(viewMatrix)[1]);
    float steepest = cos(radians(maxSlope));
    return dot(normal, normal) < 0.5 ? 0.0 : smoothstep(steepest - 0.09 * sin(radians(maxSlope)) - 0.01, steepest - 0.005, level);
}
