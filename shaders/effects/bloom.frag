#version 330 core
// Takes from each pixel the light that it scatters, and gives it what the others scatter.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D glow;
uniform vec2 extent;
uniform float threshold;
uniform float scattered;
uniform vec3 tint;

void main() {
    vec4 c = texture(source, uv);
    vec3 light = validLight(c.rgb);
    vec4 gathered = texture(glow, 0.5 + (uv - 0.5) / extent);
    vec3 received = gathered.rgb / max(gathered.a, 1e-7);
    color = vec4(light + scattered * (tint * received - brightPart(light, threshold)), c.a);
}
