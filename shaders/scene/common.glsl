// The start of every shader of the tool's scenes. The files of this folder are joined, after a version line and a macro
// for each feature (src/tool/scene/program.cpp), and must be both GLSL 3.30 and GLSL ES 3.00.

const float pi = 3.14159265;

uniform mat4 worldToClip;
uniform mat4 worldToSteadyClip; // Without jitter.
uniform mat4 worldToPreviousClip;
uniform vec4 eye;        // A point, or for an orthographic camera the direction toward it.
uniform float loopPhase; // Time, as a fraction of the loop that the water and clouds repeat in.

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float fifthPower(float x) { return square(square(x)) * x; }

vec3 normalizeOr(vec3 v, vec3 otherwise) {
    float size = dot(v, v);
    return size > 1e-30 ? v * inversesqrt(size) : otherwise;
}

vec3 decodeSrgb(vec3 c) {
    return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// What was behind the camera has no last position.
vec4 velocityBetween(vec4 previousClip, vec4 clip) {
    bool seen = min(previousClip.w, clip.w) > 0.0;
    return vec4(seen ? clamp(0.5 * (clip.xy / clip.w - previousClip.xy / previousClip.w), -64.0, 64.0) : vec2(0), 0, 1);
}
