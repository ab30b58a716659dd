#version 330 core
// Where the source is, in uv, and how much of it counts: nothing once it is behind the camera.

in vec2 uv;
out vec4 color;
uniform sampler2D places;
uniform sampler2D previous;
uniform bool historyValid;
uniform int aim;
uniform vec2 center;
uniform vec3 direction;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;

// The last frame's source counts double, so that the shafts do not jump between two lights that are alike.
vec2 brightest() {
    vec2 last = texelFetch(previous, ivec2(0), 0).xy;
    vec3 best = vec3(0.5, 0.5, 0.0);
    for (int i = 0; i < textureSize(places, 0).x; ++i) {
        vec3 light = texelFetch(places, ivec2(i, 0), 0).xyz;
        if (historyValid && distance(light.xy, last) < 0.05) light.z *= 2.0;
        if (light.z > best.z) best = light;
    }
    return best.xy;
}

void main() {
    vec4 clip = projectionMatrix * (viewMatrix * vec4(direction / max(length(direction), 1e-6), 0.0));
    if (aim == 0) color = vec4(brightest(), 1.0, 1.0);
    else if (aim == 1) color = vec4(center, 1.0, 1.0);
    else color = vec4(0.5 + 0.5 * clip.xy / max(clip.w, 0.05), smoothstep(0.05, 0.3, clip.w), 1.0);
}
