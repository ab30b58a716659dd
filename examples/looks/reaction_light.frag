#version 330 core
// Lays the coral over the picture as glossy ridges, lit from the top left.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D relief;
uniform vec3 paint;

const vec3 toLight = vec3(-0.48, 0.6, 0.64);

float coralAt(vec2 cells) { return texture(relief, uv + cells / vec2(textureSize(relief, 0))).g; }

void main() {
    vec2 rise = vec2(coralAt(vec2(1, 0)) - coralAt(vec2(-1, 0)), coralAt(vec2(0, 1)) - coralAt(vec2(0, -1)));
    vec3 normal = normalize(vec3(-4.0 * rise, 1.0));
    float gloss = pow(max(dot(normal, normalize(toLight + vec3(0, 0, 1))), 0.0), 60.0);
    vec3 coral = paint * (0.15 + max(dot(normal, toLight), 0.0)) + 0.7 * gloss;

    color = texture(source, uv);
    color.rgb *= 1.0 - 0.7 * smoothstep(0.03, 0.25, coralAt(1.5 * toLight.xy)); // Its shadow.
    color = mix(color, vec4(coral, 1.0), smoothstep(0.15, 0.19, catmullRom(relief, uv).g));
}
