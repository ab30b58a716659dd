#version 330 core
// Follows each mirrored ray across the depth buffer, in even steps on the screen (McGuire and Mara, "Efficient GPU
// Screen-Space Ray Tracing", 2014). Gives the colour that it meets, and in alpha how far that can be trusted.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"
#include "lacquer/scene.glsl"
#include "reflections_surface.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform float cameraNear;
uniform float reach;
uniform float thickness;
uniform int samples;
uniform float detail;

// A point's uv and window depth. A straight ray is straight in these too.
vec3 onScreen(vec3 point) {
    vec4 clip = projectionMatrix * vec4(point, 1.0);
    return vec3(0.5 + 0.5 * clip.xy / clip.w, (clip.z / clip.w - depthToClip.y) / depthToClip.x);
}

// How far a point of the ray lies behind what is seen there, in world units.
float behind(vec3 point) { return viewDistance(point.z) - viewDistance(fetchAt(depth, point.xy).r); }

void main() {
    vec2 size = vec2(textureSize(depth, 0));
    vec2 at = (floor(uv * size + 0.0137) + 0.5) / size;
    vec3 normal = finite(fetchAt(normals, at)).xyz;
    float ahead = viewDistance(fetchAt(depth, at).r);
    vec3 heading = reflect(sightThrough(at), normal);
    // Lifted by a pixel, so that the ray does not meet the steps in its own surface's depth.
    vec3 origin = viewPosition(at, ahead) + normal * viewHeight(ahead) / size.y;
    float longest = reach > 0.0 ? reach : 2.0 * sceneRadius();
    float way = heading.z > 0.0 ? min(longest, 0.99 * (-origin.z - cameraNear) / heading.z) : longest;

    vec3 start = onScreen(origin);
    vec3 span = onScreen(origin + way * heading) - start;
    vec2 room = abs(step(0.0, span.xy) - start.xy) / max(abs(span.xy), 1e-6);
    span *= min(min(room.x, room.y), 1.0);
    int steps = polish(normal) > 0.0 && way > 0.0 ? min(int(length(span.xy * size)), samples) : 0;

    // The first step that passes behind a surface, and not so far behind that it passes the whole thing by.
    float deep = thickness * longest;
    vec2 bracket = vec2(0.0);
    float before = -origin.z;
    for (int i = 1; i <= steps; ++i) {
        vec3 point = start + span * float(i) / float(steps);
        float here = viewDistance(point.z);
        float surface = viewDistance(fetchAt(depth, point.xy).r);
        if (here > surface && min(here, before) < surface + deep) {
            bracket = vec2(i - 1, i) / float(steps);
            break;
        }
        before = here;
    }
    for (int i = 0; i < (bracket.y > 0.0 ? 5 : 0); ++i) {
        float middle = 0.5 * (bracket.x + bracket.y);
        bracket = behind(start + span * middle) > 0.0 ? vec2(bracket.x, middle) : vec2(middle, bracket.y);
    }

    vec3 hit = start + span * bracket.y;
    vec2 inside = smoothstep(0.0, 0.06, min(hit.xy, 1.0 - hit.xy));
    float travelled = distance(viewPosition(hit.xy, viewDistance(hit.z)), origin);
    float trust = inside.x * inside.y * (1.0 - smoothstep(0.7, 1.0, travelled / longest)) *
                  (1.0 - smoothstep(0.5, 1.0, behind(hit) / deep));
    // A ray that stands for several pixels takes the mean of as many.
    vec4 met = vec4(0.0);
    for (int i = 0; i < 4; ++i)
        met += 0.25 * weigh(fetchAt(source, hit.xy + (vec2(corner(i)) - 0.5) * (1.0 / detail - 1.0) / size));
    color = bracket.y > 0.0 ? unweigh(met) * vec4(1.0, 1.0, 1.0, trust) : vec4(0.0);
}
