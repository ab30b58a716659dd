// Where a particle is, as a closed function of its seed, its index and its age. Nothing is stepped, so any time costs
// the same. The vertex shader runs this for the particles that it draws, and the processor for those that it sorts or
// that carry children. So it is both GLSL and C++ (see motion.hpp), and has no swizzles and no `out` parameters.

const int sphereShape = 1, discShape = 2, boxShape = 3; // As in `Shape`.
const float eddyTurnsPerSecond = 0.25f;                 // How fast the eddies at an emitter change.

// An element's keys. Each vec2 is a range, and angles are in turns.
struct Emitter {
    int shape;
    vec3 extent;
    float hollow;
    float outward; // 1 if it aims outward, and 0 if up.
    float cosSpread;
    vec2 speed, life, size, angle, spin;
    vec3 gravity;
    float drag;
    float turbulence;
    float eddiesPerUnit;
};

// Particles that one emitter gave off at even intervals, or all at once. It takes four texels of the records.
struct Run {
    int firstSlot;   // How many particles the earlier runs of its draw have.
    uint firstIndex; // Among all that the emitter has ever given off.
    uint seed;
    int count;

    float age;      // Of the first.
    float interval; // Seconds from one birth to the next.
    float phase;    // Of the eddies, at the first birth.
    float unused;

    int firstFrame; // Where the emitter stood over the time of these births: a list of matrices.
    int lastFrame;
    float pathStart; // The first birth, as a place in that list.
    float pathStep;

    vec4 tint;
};

struct Particle {
    uint id;       // Seeds whatever else is random about it.
    mat4x3 frame;  // From the emitter's space to the world, at its birth.
    float scale;   // Of that frame.
    vec3 offset;   // From the frame's origin to its birthplace, in the world.
    vec3 velocity; // At birth.
    float phase;
    float life, size, angle, spin;
    vec2 picks; // From 0 to 1: they choose its tint, and its cell of a sheet.
};

// Wellons's "lowbias32" hash.
SHARED uint scrambled(uint x) {
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// Two random numbers between 0 and 1. Each `draw` gives another two.
SHARED vec2 randomPair(uint id, uint draw) {
    uint bits = scrambled(id + draw * 0x9e3779b9u);
    return (vec2(float(int(bits >> 16u)), float(int(bits & 0xffffu))) + 0.5f) / 65536.0f;
}

SHARED float within(vec2 range, float share) { return range.x + (range.y - range.x) * share; }

// sin(2 pi turns), to within 1e-5. Unlike the built-in, it is the same on every device, and compilers vectorise it.
SHARED float wave(float turns) {
    float bounded = min(max(turns, -1e6f), 1e6f);
    float x = bounded - float(int(bounded + (bounded < 0.0f ? -0.5f : 0.5f)));
    x = max(min(x, 0.5f - x), -0.5f - x);
    float xx = x * x;
    return x * (6.2831853f + xx * (-41.341702f + xx * (81.605249f + xx * (-76.705860f + xx * 40.8f))));
}

SHARED vec2 onCircle(float turns) { return vec2(wave(turns + 0.25f), wave(turns)); }

// The unit vector that has this y, and lies this far round the y axis.
SHARED vec3 onSphere(float y, float turns) {
    vec2 around = onCircle(turns) * sqrt(max(1.0f - y * y, 0.0f));
    return vec3(around.x, y, around.y);
}

// Turns `v` by a rotation that takes the y axis to `axis`. After Duff and others, "Building an Orthonormal Basis,
// Revisited", 2017.
SHARED vec3 aimed(vec3 v, vec3 axis) {
    float side = axis.y < 0.0f ? -1.0f : 1.0f;
    float a = -1.0f / (side + axis.y);
    float b = axis.x * axis.z * a;
    return vec3(1.0f + side * axis.x * axis.x * a, -side * axis.x, side * b) * v.x + axis * v.y +
           vec3(b, -axis.z, side + axis.z * axis.z * a) * v.z;
}

SHARED float scaleOf(mat4x3 frame) {
    return sqrt((dot(frame[0], frame[0]) + dot(frame[1], frame[1]) + dot(frame[2], frame[2])) / 3.0f);
}

SHARED vec3 carried(mat4x3 frame, vec3 v) { return frame[0] * v.x + frame[1] * v.y + frame[2] * v.z; }

SHARED Particle born(Emitter emitter, uint seed, uint index, mat4x3 frame, float phase) {
    Particle particle;
    particle.id = scrambled(scrambled(index) ^ seed);
    vec2 bearing = randomPair(particle.id, 0u);
    vec2 first = randomPair(particle.id, 1u);
    vec2 second = randomPair(particle.id, 2u);
    vec2 miss = randomPair(particle.id, 3u);
    vec2 pace = randomPair(particle.id, 4u);
    vec2 turning = randomPair(particle.id, 5u);

    // The greatest of n even numbers is spread as their nth root is, which fills a disc or a ball evenly.
    float flatness = emitter.shape == discShape ? 1.0f : 0.0f;
    float boxness = emitter.shape == boxShape ? 1.0f : 0.0f;
    float radius = within(vec2(emitter.hollow, 1.0f), max(max(first.x, first.y), second.x * (1.0f - flatness)));
    vec3 inBall = onSphere((2.0f * bearing.x - 1.0f) * (1.0f - flatness), bearing.y) * radius;
    vec3 place = inBall * (1.0f - boxness) + (vec3(first.x, first.y, second.x) * 2.0f - 1.0f) * boxness;
    vec3 axis = place * (emitter.outward / sqrt(dot(place, place))) + vec3(0.0f, 1.0f - emitter.outward, 0.0f);
    vec3 direction = aimed(onSphere(within(vec2(emitter.cosSpread, 1.0f), miss.x), miss.y), axis);

    particle.frame = frame;
    particle.scale = scaleOf(frame);
    particle.offset = carried(frame, place * emitter.extent);
    particle.velocity = carried(frame, direction * within(emitter.speed, pace.x));
    particle.phase = phase;
    particle.life = within(emitter.life, pace.y);
    particle.size = within(emitter.size, second.y);
    particle.angle = within(emitter.angle, turning.x);
    particle.spin = within(emitter.spin, turning.y);
    particle.picks = randomPair(particle.id, 6u);
    return particle;
}

SHARED float ageIn(Run run, int number) { return max(run.age - float(number) * run.interval, 0.0f); }
SHARED float pathPlaceIn(Run run, int number) { return run.pathStart + float(number) * run.pathStep; }

// `share` is how far its birth lies from the one frame to the other.
SHARED Particle bornIn(Emitter emitter, Run run, int number, mat4x3 from, mat4x3 to, float share) {
    float phase = run.phase + float(number) * run.interval * eddyTurnsPerSecond;
    return born(emitter, run.seed, run.firstIndex + uint(number), from + (to - from) * share, phase);
}

// (x - 1 + exp(-x)) / x^2, which is 1/2 at 0. Near there it is a series, since the difference would lose its digits.
SHARED float fallShare(float x) {
    float series = 0.5f + x * (-1.0f / 6.0f + x * (1.0f / 24.0f + x * (-1.0f / 120.0f + x * (1.0f / 720.0f))));
    float y = min(x, 32.0f) / 16.0f;
    float decay = 1.0f / (1.0f + y * (1.0f + y * (0.5f + y * (1.0f / 6.0f + y * (1.0f / 24.0f + y / 120.0f)))));
    decay *= decay;
    decay *= decay;
    decay *= decay;
    float bounded = max(x, 0.4f);
    return x < 0.4f ? series : (bounded - 1.0f + decay * decay) / (bounded * bounded);
}

// A smooth field between -1 and 1 on each axis, which repeats with each whole phase.
SHARED vec3 eddies(vec3 p, float phase) {
    vec3 warp = vec3(wave(p.y * 0.61f + phase), wave(p.z * 0.53f + 0.3f - 2.0f * phase),
                     wave(p.x * 0.47f + p.y * 0.37f + 0.6f + 3.0f * phase)) * 0.3f;
    return vec3(wave(p.y + p.z * 0.7f + warp.z + 2.0f * phase), wave(p.z + p.x * 0.7f + warp.x - phase),
                wave(p.x + p.y * 0.8f + warp.y - 3.0f * phase));
}

// In the world. It solves v' = gravity - drag * v. `shift` is the particle's keyed position at that age.
SHARED vec3 positionAt(Emitter emitter, Particle particle, float age, vec3 shift) {
    float slowing = emitter.drag * age;
    float fall = fallShare(slowing);
    vec3 flown = particle.offset + particle.velocity * (age * (1.0f - slowing * fall)) +
                 emitter.gravity * (particle.scale * age * age * fall);
    vec3 swirl = eddies(flown * (emitter.eddiesPerUnit / max(particle.scale, 1e-12f)), particle.phase);
    return particle.frame[3] + flown + swirl * (emitter.turbulence * particle.scale * age) +
           carried(particle.frame, shift);
}
