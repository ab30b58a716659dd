#version 330 core
// Takes from each pixel the light that it scatters, and gives it what the others scatter.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D glow;
uniform float threshold;
uniform float scattered;

void main() {
    vec4 c = texture(source, uv);
    vec3 light = validLight(c.rgb);
    vec3 received = unweigh(texture(glow, uv)).rgb;
    color = vec4(light + scattered * (received - brightPart(light, threshold)), c.a);
}
