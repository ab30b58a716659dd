#version 330 core
#include "lacquer/camera.glsl"
in vec2 uv;
out vec4 color;
uniform sampler2D albedo;
uniform sampler2D normals;
uniform sampler2D depth;
uniform vec3 positions[12];
uniform mat4 inverseViewMatrix;

void main() {
    vec3 position = (inverseViewMatrix * vec4(viewPosition(uv, viewDistance(texture(depth, uv).r)), 1.0)).xyz;
    vec3 normal = normalize(texture(normals, uv).xyz * 2.0 - 1.0);
    vec3 light = vec3(0.06);
    for (int i = 0; i < positions.length(); ++i) {
        vec3 toLight = positions[i] - position;
        vec3 hue = 0.5 + 0.5 * cos(radians(90.0 * float(i) + vec3(0.0, 120.0, 240.0)));
        light += hue * max(dot(normal, normalize(toLight)), 0.0) / dot(toLight, toLight);
    }
    color = vec4(texture(albedo, uv).rgb * light, 1.0);
}
