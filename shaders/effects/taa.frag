#version 330 core
// Blends each jittered frame into the reprojected history, which is first pulled into the range of the colours around
// the pixel (Karis, "High Quality Temporal Supersampling", 2014; Salvi, 2016).
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D previous;
uniform sampler2D age;
uniform sampler2D depth;
uniform sampler2D velocity;
uniform float farDepth;
uniform vec2 resolution;
uniform float feedback;

vec4 toYCoCg(vec4 c) {
    return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a);
}

vec4 toRgb(vec4 c) { return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.a); }

// That of the nearest surface around, so that an object's soft edge moves with it.
vec2 motion() {
    ivec2 nearest = ivec2(0);
    float best = abs(texture(depth, uv).r - farDepth);
    for (int i = 0; i < 4; ++i) {
        ivec2 offset = 2 * corner(i) - 1;
        float nearness = abs(neighbor(depth, uv, offset.x, offset.y).r - farDepth);
        nearest = nearness > best ? offset : nearest;
        best = max(best, nearness);
    }
    return finite(fetchAt(velocity, uv + vec2(nearest) / resolution)).xy;
}

void main() {
    vec4 current = toYCoCg(texture(source, uv));
    vec4 low = current;
    vec4 high = current;
    vec4 sum = vec4(0.0);
    vec4 squares = vec4(0.0);
    for (int i = 0; i < 9; ++i) {
        vec4 c = toYCoCg(neighbor(source, uv, i % 3 - 1, i / 3 - 1));
        low = min(low, c);
        high = max(high, c);
        sum += c - current;
        squares += (c - current) * (c - current);
    }
    vec2 moved = motion();
    float speed = min(length(moved * resolution), 1.0);
    // At rest the range is all that was seen; in motion it narrows, against ghosts.
    vec4 mean = current + sum / 9.0;
    vec4 deviation = mix(3.0, 1.25, speed) * sqrt(max(squares / 9.0 - sum * sum / 81.0, 0.0));
    vec2 before = uv - moved;
    vec4 history = clamp(clamp(toYCoCg(catmullRom(previous, before)), mean - deviation, mean + deviation), low, high);

    // Until the history is full, every frame counts the same.
    float kept = min(feedback * mix(1.0, 0.93, speed), 1.0 - 1.0 / texelFetch(age, ivec2(0), 0).r);
    if (before != clamp(before, 0.0, 1.0)) kept = 0.0;
    // Light beyond white counts for less, or one bright sample would outweigh the rest.
    vec2 weights = vec2(1.0 - kept, kept) / max(vec2(current.x, history.x), 1.0);
    color = settled(toRgb(mix(current, history, weights.y / (weights.x + weights.y))));
}
