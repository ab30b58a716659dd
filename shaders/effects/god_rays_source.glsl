uniform vec2 center;
uniform vec3 direction;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;

// Where the source is, in uv, and how much of it counts: nothing once it is behind the camera.
vec3 lightSource() {
    float size = length(direction);
    if (size < 1e-6) return vec3(center, 1.0);
    vec4 clip = projectionMatrix * (viewMatrix * vec4(direction / size, 0.0));
    return vec3(0.5 + 0.5 * clip.xy / max(clip.w, 0.05), smoothstep(0.05, 0.3, clip.w));
}
