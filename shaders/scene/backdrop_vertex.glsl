// One triangle over the whole picture, on the far plane.

uniform mat4 clipToRay;
uniform float farClip;

out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);
    ray = eye.w == 0.0 ? -eye.xyz : (clipToRay * vec4(corner, 0.5, 1)).xyz;
    gl_Position = vec4(corner, farClip, 1);
}
