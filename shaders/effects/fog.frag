#version 330 core
// Fog that thins exponentially with height, integrated exactly along each ray.
#include "lacquer/camera.glsl"
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform mat4 inverseViewMatrix;
uniform vec3 tint;
uniform float density;
uniform float start;
uniform float baseHeight;
uniform float falloff;
uniform float sky;

void main() {
    float z = texture(depth, uv).r;
    vec3 eye = viewPosition(uv, 0.0);
    vec3 surface = viewPosition(uv, viewDistance(z));
    float way = distance(eye, surface);
    float foggy = max(way - start, 0.0);
    vec3 entry = mix(surface, eye, foggy / max(way, 1e-6));
    vec2 heights = vec2((inverseViewMatrix * vec4(entry, 1.0)).y, (inverseViewMatrix * vec4(surface, 1.0)).y);
    // The mean of exp(-falloff * height) over the ray, taken from its lower end so that nothing overflows.
    float thickest = exp(min(-falloff * (min(heights.x, heights.y) - baseHeight), 20.0));
    float rise = falloff * abs(heights.y - heights.x);
    float mean = thickest * (rise > 0.01 ? (1.0 - exp(-rise)) / rise : 1.0 - 0.5 * rise);
    float amount = (1.0 - exp(-min(density * foggy * mean, 30.0))) * (isSky(z) ? sky : 1.0);
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, tint, amount), c.a);
}
