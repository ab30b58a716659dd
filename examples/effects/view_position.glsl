uniform mat4 inverseProjectionMatrix;
uniform vec2 depthToClip;

vec3 viewPosition(vec2 uv, float depth) {
    vec4 position = inverseProjectionMatrix * vec4(uv * 2.0 - 1.0, depth * depthToClip.x + depthToClip.y, 1.0);
    return position.xyz / position.w;
}
