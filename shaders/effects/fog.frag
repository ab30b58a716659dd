#version 330 core
// Fog that thins exponentially with height, integrated exactly along each ray.
#include "lacquer/camera.glsl"
#include "lacquer/scene.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform sampler2D emission;
uniform mat4 inverseViewMatrix;
uniform vec3 tint;
uniform float thickness;
uniform float density;
uniform float start;
uniform float baseHeight;
uniform float falloff;
uniform float sky;
uniform float glow;

void main() {
    float loss = thickness * (density < 0.0 ? 0.09 / sceneRadius() : density);
    float clearWay = start < 0.0 ? sceneRadius() / 1.5 : start;
    float thinning = falloff < 0.0 ? 1.8 / sceneRadius() : falloff;
    float base = falloff < 0.0 ? sceneBounds.y + baseHeight : baseHeight;

    float z = texture(depth, uv).r;
    vec3 eye = viewPosition(uv, 0.0);
    vec3 surface = viewPosition(uv, viewDistance(z));
    float way = distance(eye, surface);
    float foggy = max(way - clearWay, 0.0);
    vec3 entry = mix(surface, eye, foggy / max(way, 1e-6));
    vec2 heights = vec2((inverseViewMatrix * vec4(entry, 1.0)).y, (inverseViewMatrix * vec4(surface, 1.0)).y);
    // The mean of exp(-thinning * height) over the ray, taken from its lower end so that nothing overflows.
    float thickest = exp(min(-thinning * (min(heights.x, heights.y) - base), 20.0));
    float rise = thinning * abs(heights.y - heights.x);
    float mean = thickest * (rise > 0.01 ? (1.0 - exp(-rise)) / rise : 1.0 - 0.5 * rise);
    float amount = (1.0 - exp(-min(loss * foggy * mean, 30.0))) * (isSky(z) ? sky : 1.0);
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, tint + glow * emittedPart(c.rgb, texture(emission, uv).rgb), amount), c.a);
}
