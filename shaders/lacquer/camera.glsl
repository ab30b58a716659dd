// From `scene.depth` to places, for perspective and orthographic cameras and every depth convention.
// It declares the uniforms below: do not declare them again.
#ifndef LACQUER_CAMERA
#define LACQUER_CAMERA

uniform mat4 projectionMatrix;
uniform mat4 inverseProjectionMatrix;
uniform vec2 depthToClip;
uniform float farDepth;

// True where nothing was drawn.
bool isSky(float depth) { return depth == farDepth; }

// How far in front of the camera a window depth lies, along its axis. An infinite far plane is a million units away.
float viewDistance(float depth) {
    float z = depth * depthToClip.x + depthToClip.y;
    vec2 view = inverseProjectionMatrix[2].zw * z + inverseProjectionMatrix[3].zw;
    return -view.x / max(view.y, 1e-6 * abs(view.x));
}

// Clip w at a view distance: that distance in perspective, and 1 otherwise.
float clipW(float ahead) { return projectionMatrix[3][3] - projectionMatrix[2][3] * ahead; }

// How many world units the view is high, at a view distance.
float viewHeight(float ahead) { return 2.0 * clipW(ahead) / abs(projectionMatrix[1][1]); }

// The point in view space that is seen at `at`, at a view distance.
vec3 viewPosition(vec2 at, float ahead) {
    vec2 clip = (2.0 * at - 1.0) * clipW(ahead) + projectionMatrix[2].xy * ahead - projectionMatrix[3].xy;
    return vec3(clip / vec2(projectionMatrix[0][0], projectionMatrix[1][1]), -ahead);
}

#endif
