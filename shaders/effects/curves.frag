#version 330 core
// Secondary colour correction, on sRGB values.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec3 mixRed;
uniform vec3 mixGreen;
uniform vec3 mixBlue;
uniform vec3 shadows;
uniform vec3 midtones;
uniform vec3 highlights;
uniform float master[5];
uniform float red[5];
uniform float green[5];
uniform float blue[5];

// The slope at a point between two rises. Their harmonic mean cannot overshoot (Fritsch and Butland, 1984).
float slopeBetween(float before, float after) {
    return before * after > 0.0 ? 2.0 * before * after / (before + after) : 0.0;
}

// A cubic through five evenly spaced points. What lies beyond black or white keeps its distance from that end.
float onCurve(float points[5], float x) {
    vec4 from = vec4(points[0], points[1], points[2], points[3]);
    vec4 rises = vec4(points[1], points[2], points[3], points[4]) - from;
    vec3 inner = vec3(slopeBetween(rises.x, rises.y), slopeBetween(rises.y, rises.z), slopeBetween(rises.z, rises.w));
    // Each piece adds as much of its rise as x has passed.
    vec4 t = clamp(4.0 * x - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0);
    vec4 bend = (1.0 - t) * (vec4(rises.x, inner) - rises) - t * (vec4(inner, rises.w) - rises);
    return points[0] + dot(t, rises + (1.0 - t) * bend) + (x - clamp(x, 0.0, 1.0));
}

void main() {
    vec4 original = finite(texture(source, uv));
    vec3 c = original.rgb * mat3(mixRed, mixGreen, mixBlue);
    float tone = luminance(c);
    c += mix(mix(shadows, midtones, smoothstep(0.0, 0.5, tone)), highlights, smoothstep(0.5, 1.0, tone));
    c = vec3(onCurve(red, onCurve(master, c.r)), onCurve(green, onCurve(master, c.g)), onCurve(blue, onCurve(master, c.b)));
    color = vec4(clamp(c, min(original.rgb, 0.0), vec3(maxHalf)), original.a);
}
