// The vertex shader of every mesh. Skins and morphs have already moved the points.

layout(location = 0) in vec3 meshPosition;
layout(location = 1) in vec3 meshNormal;
layout(location = 2) in vec4 meshUv;
layout(location = 3) in vec4 meshColor;
layout(location = 4) in vec3 previousMeshPosition;

uniform mat4 model;
uniform mat4 previousModel;
uniform mat3 normalMatrix;

invariant gl_Position;
out vec3 position;
out vec3 smoothNormal;
out vec4 uvSets;
centroid out vec4 tint;
#if VELOCITY
out vec4 steadyClip;
out vec4 previousClip;
#endif

void main() {
    vec4 world = model * vec4(meshPosition, 1);
    gl_Position = worldToClip * world;
    gl_PointSize = 1.0;
    position = world.xyz;
    smoothNormal = normalizeOr(normalMatrix * meshNormal, vec3(0));
    uvSets = meshUv;
    tint = meshColor;
#if VELOCITY
    steadyClip = worldToSteadyClip * world;
    previousClip = worldToPreviousClip * (previousModel * vec4(previousMeshPosition, 1));
#endif
}
