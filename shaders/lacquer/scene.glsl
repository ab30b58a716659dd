// What effects know of the scene beyond its depth: its size, and its emitted light.
// It declares the uniform below: do not declare it again.
#ifndef LACQUER_SCENE
#define LACQUER_SCENE
#include "color.glsl"

uniform vec4 sceneBounds;

// The radius of the scene in world units. If the host gives none, it is that of a large room in metres.
float sceneRadius() { return sceneBounds.w > 0.0 ? sceneBounds.w : 6.0; }

// The part of a pixel's colour that is its own light. What is drawn over a lamp can leave less than `scene.emission`.
vec3 emittedPart(vec3 c, vec3 emission) { return min(validLight(emission), validLight(c)); }

#endif
