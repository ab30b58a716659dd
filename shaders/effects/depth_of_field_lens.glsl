#include "depth_of_field_distance.glsl"

uniform sampler2D focus;
uniform float widest; // The aperture, in pixels.
uniform int cell;     // The side of a cell, in pixels.

// The radius of a thin lens's circle of confusion, in cells: negative in front of the focus.
float confusion(ivec2 pixel, float sharpAt) {
    return widest / float(cell) * clamp(1.0 - sharpAt / distanceAt(pixel), -1.0, 1.0);
}

// How much of a pixel goes to the far layer, and to the near one. The rest is too sharp for cells.
vec2 layerShares(float radius) { return smoothstep(0.5, 1.25, vec2(radius, -radius)); }
