#version 330 core
#include "lacquer/camera.glsl"

struct Lamp {
    vec3 position;
    float reach;
    vec3 color;
};
layout(std140) uniform Lamps { Lamp lamps[64]; };

in vec2 uv;
out vec4 color;
uniform sampler2D albedo, normals, emission, depth;
uniform sampler2DShadow shadows;
uniform mat4 inverseViewMatrix, sunView, sunProjection;

const vec3 sky = vec3(0.03, 0.05, 0.1);
const vec3 sunlight = vec3(0.5, 0.42, 0.33);

float sunShare(vec3 position, vec3 normal) {
    vec3 seen = 0.5 + 0.5 * (sunProjection * sunView * vec4(position + 0.03 * normal, 1.0)).xyz;
    vec3 toSun = transpose(mat3(sunView))[2];
    float lit = seen == clamp(seen, 0.0, 1.0) ? texture(shadows, seen) : 1.0;
    return lit * max(dot(normal, toSun), 0.0);
}

void main() {
    float windowDepth = texture(depth, uv).r;
    vec3 position = (inverseViewMatrix * vec4(viewPosition(uv, viewDistance(windowDepth)), 1.0)).xyz;
    vec3 normal = mat3(inverseViewMatrix) * texture(normals, uv).xyz;
    vec3 light = 2.0 * sky + sunlight * sunShare(position, normal);
    for (int i = 0; i < lamps.length(); ++i) {
        vec3 toLamp = (lamps[i].position - position) / lamps[i].reach;
        float nearness = max(1.0 - dot(toLamp, toLamp), 0.0);
        light += lamps[i].color * nearness * nearness * max(dot(normal, normalize(toLamp)), 0.0);
    }
    vec3 surface = texture(albedo, uv).rgb * light + texture(emission, uv).rgb;
    color = vec4(isSky(windowDepth) ? sky : surface, 1.0);
}
