#version 330 core
// Blends each jittered frame into the reprojected history, which is first pulled into the range of the colours around
// the pixel (Karis, "High Quality Temporal Supersampling", 2014; Salvi, "An Excursion in Temporal Supersampling", 2016).
// A thing thinner than a pixel is missed by some frames, and that pull would erase it. So a pixel that has met one
// keeps its history for a cycle of the jitter.
#include "lacquer/alpha.glsl"
#include "lacquer/camera.glsl"
#include "taa_samples.glsl"
#include "taa_surface.glsl"

in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 surface;
uniform sampler2D source;
uniform sampler2D previous;
uniform sampler2D previousSurface;
uniform sampler2D depth;
uniform sampler2D velocity;
uniform float feedback;

vec4 toYCoCg(vec4 c) {
    return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a);
}

vec4 toRgb(vec4 c) { return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.a); }

struct Nearest {
    vec2 offset;
    float depth;
    bool thin; // The pixel's own surface stands well in front of those on both sides of it.
};

// The nearest surface around. An object's soft edge moves with that surface.
Nearest nearestAround() {
    Nearest nearest = Nearest(vec2(0.0), texture(depth, uv).r, false);
    float own = abs(nearest.depth - farDepth);
    vec2 diagonals = vec2(0.0); // The greater nearness on each.
    for (int i = 0; i < 4; ++i) {
        ivec2 offset = 2 * corner(i) - 1;
        float there = neighbor(depth, uv, offset.x, offset.y).r;
        if (abs(there - farDepth) > abs(nearest.depth - farDepth)) nearest = Nearest(vec2(offset), there, false);
        diagonals = max(diagonals, abs(there - farDepth) * vec2(offset.x == offset.y, offset.x != offset.y));
    }
    nearest.thin = min(diagonals.x, diagonals.y) < 0.97 * own;
    return nearest;
}

struct Neighborhood {
    vec4 low, high, mean, deviation;
};

Neighborhood colorsAround(vec4 current) {
    vec4 low = current;
    vec4 high = current;
    vec4 sum = vec4(0.0);
    vec4 squares = vec4(0.0);
    vec2 middle = nearestSample(source, uv);
    for (int i = 0; i < 9; ++i) {
        vec4 c = toYCoCg(neighbor(source, middle, i % 3 - 1, i / 3 - 1));
        low = min(low, c);
        high = max(high, c);
        sum += c - current;
        squares += (c - current) * (c - current);
    }
    return Neighborhood(low, high, current + sum / 9.0, sqrt(max(squares / 9.0 - sum * sum / 81.0, 0.0)));
}

void main() {
    Gathered gathered = gatherSamples(source, uv);
    vec4 current = toYCoCg(gathered.color);
    Nearest nearest = nearestAround();
    vec2 given = clamp(finite(fetchAt(velocity, uv + nearest.offset / vec2(textureSize(velocity, 0)))).xy, -2.0, 2.0) * resolution;
    // A thin thing that this frame's samples missed is taken to go on as it did, unless the picture moves fast.
    Surface lately = unpacked(texture(previousSurface, uv));
    bool missed = lately.thinFor > 0.0 && lately.ahead < 0.98 * viewDistance(nearest.depth) && dot(given, given) < 1.0;
    vec2 motion = missed ? lately.motion : given;
    vec2 before = uv - motion / resolution;
    float speed = min(length(motion), 1.0);

    // At rest the range is all that was seen; in motion it narrows, against ghosts.
    Neighborhood around = colorsAround(current);
    vec4 spread = mix(3.0, 1.25, speed) * around.deviation;
    vec4 history = toYCoCg(catmullRom(previous, before));
    if (!missed) history = clamp(clamp(history, around.mean - spread, around.mean + spread), around.low, around.high);

    // History that moved in another way is of another surface, which has now uncovered this one.
    Surface last = unpacked(fetchAt(previousSurface, before));
    float trust = 1.0 - smoothstep(0.3, 1.0, distance(motion, last.motion) - 0.25 * length(motion));
    float age = before == clamp(before, 0.0, 1.0) ? min(floor(last.age * trust + 1.5), 64.0) : 1.0;
    // Until the history is full, every frame counts the same.
    float kept = min(feedback * mix(1.0, 0.93, speed), 1.0 - 1.0 / age);
    // Light beyond white counts for less, or one bright sample would outweigh the rest.
    vec2 weights = vec2((1.0 - kept) * gathered.confidence, kept) / max(vec2(current.x, history.x), 1.0);
    color = settled(finite(toRgb(mix(current, history, weights.y / (weights.x + weights.y)))));

    // The steady distance is the nearest that any sample of this pixel has met, while that surface stays beside it.
    float ahead = min(viewDistance(texture(depth, uv).r), maxHalf);
    float held = missed ? lately.ahead : max(last.ahead, viewDistance(nearest.depth));
    float thinFor = speed == 1.0 ? 0.0 : nearest.thin ? cycleLength : max(lately.thinFor - 1.0, 0.0);
    surface = packedSurface(Surface(motion, age > 1.0 ? min(ahead, held) : ahead, age, thinFor));
}
