#version 330 core
// Every drop is a function of the time, so any frame can be drawn by itself. Lengths are in view heights.
#include "lacquer/noise.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D misted;
uniform vec2 resolution;
uniform float seconds;
uniform float amount;
uniform float size;
uniform float speed;

// What lies on the glass at this pixel.
struct Glass {
    vec2 place;  // In the drop, from its middle. The rim is 1 away.
    float radius;
    float water; // How much of the pixel the drop covers.
    float wiped; // How much mist a running drop has taken away.
};

void addDrop(inout Glass glass, vec2 offset, float radius) {
    float water = clamp((radius - length(offset)) * resolution.y, 0.0, 1.0);
    if (water > glass.water) glass = Glass(offset / radius, radius, water, glass.wiped);
}

// Each cell of a grid has a bead that lands, and slowly dries.
void addBeads(inout Glass glass, vec2 at, float spacing, int seed) {
    ivec2 cell = ivec2(floor(at / spacing));
    float lives = 0.12 * seconds + random(cell, seed);
    vec4 dice = random4(cell, seed + 16 * int(floor(lives)) + 1);
    if (dice.z >= amount) return;
    float share = 0.1 + 0.22 * dice.w * dice.w;
    vec2 middle = (vec2(cell) + mix(vec2(share), vec2(1.0 - share), dice.xy)) * spacing;
    float age = fract(lives);
    addDrop(glass, at - middle, spacing * share * smoothstep(0.0, 0.01, age) * sqrt(1.0 - age) * (1.0 - glass.wiped));
}

// Each lane has a drop that runs down a wavering path, in fits and starts, and leaves a wet track.
void addRunner(inout Glass glass, vec2 at, float radius, int seed) {
    const float track = 0.9;
    float laneWidth = 5.0 * radius;
    int lane = int(floor(at.x / laneWidth));
    vec4 own = random4(ivec2(lane, 0), seed);
    // A run ends once the track has left the picture too.
    float course = 1.0 + track + 4.0 * radius;
    float runs = seconds * speed * (0.6 + 0.8 * own.x) / course + own.y;
    int run = int(floor(runs));
    vec4 dice = random4(ivec2(lane, run), seed + 1);
    if (dice.x >= amount) return;

    float fallen = fract(runs) * course;
    float head = 1.0 + 2.0 * radius - fallen - 0.04 * sin(22.0 * fallen + 6.0 * dice.y);
    float waver = valueNoise(vec2(7.0 * at.y, lane), seed + run).x - 0.5;
    float aside = at.x - (float(lane) + 0.5 + 0.55 * waver) * laneWidth;
    float above = at.y - head;
    radius *= 0.65 + 0.35 * dice.z;

    float fresh = above > 0.0 ? max(1.0 - above / (track - 0.05), 0.0) : 0.0;
    float inTrack = 1.0 - smoothstep(0.5, 1.0, abs(aside) / (radius * (0.4 + 0.6 * fresh)));
    glass.wiped = max(glass.wiped, inTrack * sqrt(fresh));
    // The drop is drawn out upward, into a tear.
    addDrop(glass, vec2(aside * (1.0 + 0.25 * max(above, 0.0) / radius), above * (above > 0.0 ? 0.55 : 0.9)), radius);

    float pitch = 1.8 * radius;
    float row = floor(at.y / pitch);
    float left = random(ivec2(lane, row), seed + run);
    addDrop(glass, vec2(aside, at.y - (row + 0.5) * pitch), 0.4 * radius * left * left * fresh * smoothstep(radius, 4.0 * radius, above));
}

void main() {
    vec2 aspect = aspectOf(resolution);
    vec2 at = uv * aspect;
    Glass glass = Glass(vec2(0.0), 0.0, 0.0, 0.0);
    addRunner(glass, at, size, 100);
    addRunner(glass, at + vec2(0.37, 0.0), 0.7 * size, 200);
    addBeads(glass, at, 2.6 * size, 2);
    addBeads(glass, at + 0.41, 1.1 * size, 4);

    // A drop is a strong lens, which shows what lies around it upside down. Its rim is dark, and the sky glints in it.
    float rim = dot(glass.place, glass.place);
    vec3 seen = texture(source, uv - glass.place * (0.06 + 4.0 * glass.radius) * (0.7 + 0.6 * rim) / aspect).rgb;
    float glint = 1.0 - smoothstep(0.0, 0.28, distance(glass.place, vec2(-0.35, 0.5)));
    vec3 drop = seen * (1.1 - 0.7 * rim * rim) + 0.35 * glint * glint;

    color = mix(texture(misted, uv), texture(source, uv), glass.wiped);
    color.rgb = mix(color.rgb, drop, glass.water);
}
