#version 330 core
// Dirt on the lens, lit by the widest glow. It shows little where that glow is dim.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D glow;
uniform sampler2D dirtMap;
uniform vec2 resolution;
uniform vec2 extent;
uniform vec3 tint;
uniform float dirt;

void main() {
    vec2 shape = aspectOf(resolution) / aspectOf(vec2(textureSize(dirtMap, 0)));
    vec4 specks = texture(dirtMap, 0.5 + (uv - 0.5) * shape / max(shape.x, 1.0));
    vec4 gathered = tent(glow, 0.5 + (uv - 0.5) / extent, 0.5 / vec2(textureSize(glow, 0)));
    vec3 light = gathered.rgb / max(gathered.a, 1e-7);
    float lit = maxChannel(light) / (1.0 + maxChannel(light));
    vec4 c = texture(source, uv);
    color = vec4(min(c.rgb + dirt * lit * tint * specks.a * specks.rgb * light, maxHalf), c.a);
}
