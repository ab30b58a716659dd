#version 330 core
// Draws the flare of each light in the list. Lengths are in view heights, from the middle of the picture.
#include "iris.glsl"
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D colors;
uniform sampler2D places;
uniform vec2 resolution;
uniform float ghosts;
uniform float halo;
uniform float haloRadius;
uniform float starburst;
uniform float starRadius;
uniform float rotation;
uniform float dispersion;
uniform float softness;

// A reflection between two lens elements: an image of the iris, on the line from the light through the middle.
struct Ghost {
    float along; // 1 is at the light, and -1 opposite it.
    float radius;
    vec3 coating;
};

const Ghost elements[6] =
    Ghost[](Ghost(0.5, 0.04, vec3(0.5, 0.7, 0.6)), Ghost(0.2, 0.022, vec3(0.5, 1.2, 1.6)),
            Ghost(-0.22, 0.06, vec3(0.7, 0.4, 1.3)), Ghost(-0.45, 0.035, vec3(0.4, 1.3, 0.9)),
            Ghost(-0.7, 0.1, vec3(0.5, 0.5, 0.6)), Ghost(-1.15, 0.16, vec3(0.1, 0.35, 1.0)));

// How much larger than its green a shape's red and blue are.
vec3 spread(float amount) { return 1.0 + amount * dispersion * vec3(1.0, 0.0, -1.0); }

vec3 ghostsAt(vec2 here, vec2 light, float blur) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < elements.length(); ++i) {
        Ghost ghost = elements[i];
        float away = irisRadius(here - ghost.along * light);
        vec3 inside = clamp((ghost.radius * spread(0.06) - away) / (2.5 * blur) + 0.5, 0.0, 1.0);
        float rim = min(away / ghost.radius, 1.0);
        sum += ghost.coating * inside * (0.7 + 0.5 * rim * rim);
    }
    return sum;
}

// A thin rainbow about a point between the light and the middle. It is strongest on its far side.
vec3 ringAt(vec2 here, vec2 light, float blur) {
    vec2 offset = here - 0.4 * light;
    float away = max(length(offset), 1e-6);
    float width = 0.014 + 2.0 * blur;
    vec3 across = max(1.0 - abs(away - haloRadius * spread(0.06)) / width, 0.0);
    float side = 0.65 - 0.35 * dot(offset, light) / (away * (length(light) + 0.1));
    return across * across * (3.0 - 2.0 * across) * side * 0.02 / width;
}

// Each straight side of the iris diffracts light into a spike at right angles to it. Scratches add fine rays.
float starAt(vec2 offset, float blur) {
    float away = max(length(offset), 1e-6);
    float spikes = 0.0;
#if blades >= 3
    float width = 0.002 + blur;
    for (int i = 0; i < (blades % 2 == 0 ? blades / 2 : blades); ++i) {
        float across = dot(offset, unitVector(2.0 * pi * float(i) / float(blades))) / width;
        spikes += 0.006 / width / ((1.0 + across * across) * (1.0 + 0.25 * across * across));
    }
#endif
    vec2 heading = offset / away;
    float rays = sin(dot(heading, vec2(37.0, 11.0))) * sin(dot(heading, vec2(-13.0, 29.0)) + 1.0);
    float fade = max(1.0 - away / starRadius, 0.0);
    return fade * fade * (spikes + 0.5 * fade * fade * mix(0.25, rays * rays, min(away / (30.0 * blur), 1.0)));
}

void main() {
    vec2 aspect = aspectOf(resolution);
    vec2 turn = unitVector(-radians(rotation));
    vec2 here = turned((uv - 0.5) * aspect, turn);
    float blur = max(softness, 0.7 / resolution.y);
    float strongest = texelFetch(places, ivec2(0), 0).z;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < textureSize(places, 0).x; ++i) {
        vec3 place = texelFetch(places, ivec2(i, 0), 0).xyz;
        if (place.z <= 0.01 * strongest) break;
        // A light fades out before it is too faint to be drawn, and toward the frame's edge, so that nothing pops.
        vec2 inside = smoothstep(0.0, 0.06, min(place.xy, 1.0 - place.xy));
        float shown = inside.x * inside.y * smoothstep(0.01, 0.02, place.z / strongest);
        vec2 light = turned((place.xy - 0.5) * aspect, turn);
        sum += shown * aspect.x * texelFetch(colors, ivec2(i, 0), 0).rgb *
               (25.0 * ghosts * ghostsAt(here, light, blur) + 18.0 * halo * ringAt(here, light, blur) +
                200.0 * starburst * starAt(here - light, blur));
    }
    color = vec4(min(sum, maxHalf), 1.0);
}
