#version 330 core
// The picture weighed by alpha, and each pixel's speed and view distance.
#include "lacquer/alpha.glsl"
#include "lacquer/camera.glsl"
#include "motion_blur_sweep.glsl"

in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 motion;
uniform sampler2D source;
uniform sampler2D depth;

void main() {
    color = weigh(texture(source, uv));
    motion = vec4(length(sweep(texture(velocity, uv))), min(viewDistance(texture(depth, uv).r), maxHalf), 0.0, 1.0);
}
