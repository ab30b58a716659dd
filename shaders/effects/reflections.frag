#version 330 core
// Lays the mirrored light over each surface, by Schlick's approximation of Fresnel's law (1994).
#include "lacquer/alpha.glsl"
#include "reflections_surface.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D mirrored;
uniform float reflectance;
uniform float intensity;

void main() {
    vec3 normal = finite(texture(normals, uv)).xyz;
    float grazing = clamp(1.0 + dot(normal, sightThrough(uv)), 0.0, 1.0);
    float fresnel = mix(reflectance, 1.0, grazing * grazing * grazing * grazing * grazing);
    vec4 met = unweigh(texture(mirrored, uv));
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, met.rgb, intensity * polish(normal) * fresnel * met.a), c.a);
}
