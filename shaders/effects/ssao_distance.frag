#version 330 core
// The view distance of every second pixel. Averaging would put points in the air.
#include "lacquer/camera.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D depth;

void main() { color = vec4(viewDistance(fetchClamped(depth, 2 * ivec2(gl_FragCoord.xy)).r)); }
