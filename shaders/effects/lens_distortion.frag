#version 330 core
// Radial distortion (Brown, 1966), zoomed just enough to leave no gap at the edges.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float amount;

void main() {
    // Squared radii, where the corners have 1.
    vec2 edges = resolution * resolution / dot(resolution, resolution);
    vec2 offset = 2.0 * uv - 1.0;
    float widest = 1.0 + amount * (amount > 0.0 ? 1.0 : min(edges.x, edges.y));
    color = unweigh(texture(source, 0.5 + 0.5 * offset * (1.0 + amount * dot(offset * offset, edges)) / widest));
}
