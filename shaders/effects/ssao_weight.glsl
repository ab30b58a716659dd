#include "lacquer/scene.glsl"

uniform float radius;

float worldRadius() { return radius > 0.0 ? radius : 0.1 * sceneRadius(); }

// A view distance in radii, so that it fits a 16-bit target at any scale.
float inRadii(float ahead) { return min(ahead / worldRadius(), maxHalf); }

// How far two view distances, in radii, can be taken for one surface.
float sameSurface(float here, float there) { return max(1.0 - abs(there - here) / (0.25 + 0.02 * abs(here)), 1e-3); }
