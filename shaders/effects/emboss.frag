#version 330 core
// Takes luma for height, and lights it from one side.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D luma;
uniform float strength;
uniform float size;
uniform float angle;
uniform float colored;

void main() {
    float shade = -strength * dot(slope(luma, uv, size), unitVector(radians(angle)));
    vec4 c = finite(texture(source, uv));
    color = vec4(clamp(mix(vec3(0.5), c.rgb, colored) + shade, 0.0, 1.0), c.a);
}
