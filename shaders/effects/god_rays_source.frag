#version 330 core
// Where the source is, in uv, and how much of it counts: nothing once it is behind the camera.

in vec2 uv;
out vec4 color;
uniform sampler2D search;
uniform int aim;
uniform vec2 center;
uniform vec3 direction;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;

void main() {
    vec3 found = texelFetch(search, ivec2(0), 0).xyz;
    vec4 clip = projectionMatrix * (viewMatrix * vec4(direction / max(length(direction), 1e-6), 0.0));
    if (aim == 0) color = vec4(found.xy / found.z, 1.0, 1.0);
    else if (aim == 1) color = vec4(center, 1.0, 1.0);
    else color = vec4(0.5 + 0.5 * clip.xy / max(clip.w, 0.05), smoothstep(0.05, 0.3, clip.w), 1.0);
}
