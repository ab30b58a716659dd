// The start of both stages. The files of this folder are joined, after a version line and a macro for each feature
// (program.cpp), and must be both GLSL 3.30 and GLSL ES 3.00.

uniform mat4 worldToView, viewToWorld;
uniform mat4 viewToClip, clipToView;
uniform vec4 viewport; // Left, bottom, width and height, in pixels.
uniform vec2 sheet;    // Columns and rows.

vec3 unitOr(vec3 v, vec3 otherwise) {
    float size = dot(v, v);
    return size > 1e-30 ? v * inversesqrt(size) : otherwise;
}

// From a point of the world. It is not of unit length.
vec3 towardEye(vec3 position) {
    bool orthographic = viewToClip[2].w == 0.0;
    return orthographic ? viewToWorld[2].xyz : viewToWorld[3].xyz - position;
}
