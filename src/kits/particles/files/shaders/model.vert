// One instance for each model.

layout(location = 0) in vec3 meshPosition;
layout(location = 1) in vec3 meshNormal;
layout(location = 2) in vec3 meshUv;
layout(location = 3) in vec4 meshColor;
layout(location = 4) in vec3 meshEmission;

out vec3 smoothNormal;
out vec3 emission;
out float pictured; // 1 where the picture shows.

void main() {
    Placement placement = usePlacement(gl_InstanceID);
    mat4x3 m = placement.transform;
    // The cofactors turn normals as the inverse transpose does, and need no division.
    smoothNormal = unitOr(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * meshNormal, vec3(0));
    emission = meshEmission * tint.rgb;
    tint *= meshColor;
    uv = meshUv.xy;
    pictured = meshUv.z;
    place(m * vec4(meshPosition, 1), placement.lastTransform * vec4(meshPosition, 1));
}
