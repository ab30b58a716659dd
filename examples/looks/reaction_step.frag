#version 330 core
// One step of the Gray-Scott reaction, in which coral turns food into more coral, and both spread.
#include "lacquer/sampling.glsl"

out vec4 next;
uniform sampler2D dish;
uniform float feed;
uniform float kill;

vec2 cellAt(int x, int y) { return fetchClamped(dish, ivec2(gl_FragCoord.xy) + ivec2(x, y)).rg; }

void main() {
    vec2 cell = cellAt(0, 0);
    vec2 sides = cellAt(-1, 0) + cellAt(1, 0) + cellAt(0, -1) + cellAt(0, 1);
    vec2 corners = cellAt(-1, -1) + cellAt(1, -1) + cellAt(-1, 1) + cellAt(1, 1);
    vec2 spread = vec2(0.5, 0.25) * (0.2 * sides + 0.05 * corners - cell);
    float eaten = (1.0 - cell.r) * cell.g * cell.g;
    next = vec4(clamp(cell + spread + eaten - vec2(feed, feed + kill) * cell, 0.0, 1.0), 0.0, 1.0);
}
