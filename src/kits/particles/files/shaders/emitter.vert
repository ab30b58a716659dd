// One quad for each particle, of which nothing is stored: see motion.glsl.

uniform Emitter emitter;
uniform int runCount, framesAt;
uniform int lifeAt, lifeSteps;
uniform vec3 tints[8];
uniform int tintCount;
uniform float stretch;
uniform float deltaSeconds;

// A smaller sprite would fall between pixels and flicker. It is drawn this large instead, and fainter.
const float fewestPixels = 2.0;

Run runOf(int slot) {
    int low = 0, high = runCount - 1;
    while (low < high) {
        int middle = (low + high + 1) >> 1;
        if (int(bitsAt(itemsAt + 4 * middle).x) <= slot) low = middle;
        else high = middle - 1;
    }
    int texel = itemsAt + 4 * low;
    uvec4 counts = bitsAt(texel), path = bitsAt(texel + 2);
    vec4 times = numbersAt(texel + 1);
    return Run(int(counts.x), counts.y, counts.z, int(counts.w), times.x, times.y, times.z, times.w, int(path.x),
               int(path.y), uintBitsToFloat(path.z), uintBitsToFloat(path.w), numbersAt(texel + 3));
}

Particle particleOf(Run run, int number) {
    float along = pathPlaceIn(run, number);
    int frame = min(run.firstFrame + int(along), max(run.lastFrame - 1, run.firstFrame));
    mat4x3 from = matrixAt(framesAt + 3 * frame);
    mat4x3 to = from;
    if (frame < run.lastFrame) to = matrixAt(framesAt + 3 * frame + 3);
    return bornIn(emitter, run, number, from, to, along - float(frame - run.firstFrame));
}

// One of the three texels of a `LifeSample`, at that share of a life.
vec4 overLife(int texel, float share) {
    float along = share * float(lifeSteps);
    int from = min(int(along), lifeSteps - 1);
    int first = lifeAt + 3 * from + texel;
    return mix(numbersAt(first), numbersAt(first + 3), along - float(from));
}

vec3 earlierPosition(Particle particle, float age) {
    age = clamp(age, 0.0, particle.life);
    return positionAt(emitter, particle, age, overLife(0, age / particle.life).xyz);
}

void main() {
    hide();
    if (quadNumber() >= itemCount) return;
    int slot = itemInOrder(quadNumber());
    Run run = runOf(slot);
    Particle particle = particleOf(run, slot - run.firstSlot);
    float age = ageIn(run, slot - run.firstSlot);
    if (age >= particle.life) return;

    float share = age / particle.life;
    vec4 shiftAndTurns = overLife(0, share);
    vec3 center = positionAt(emitter, particle, age, shiftAndTurns.xyz);
    vec2 size = particle.size * particle.scale * overLife(2, share).xy;
    tint = run.tint * overLife(1, share) * vec4(tints[int(particle.picks.x * float(tintCount))], 1);
    chooseCell(age, share, particle.picks.y);
#if VELOCITY
    vec3 moved = center - earlierPosition(particle, age - deltaSeconds);
#else
    vec3 moved = vec3(0);
#endif

#if !OPAQUE
    float pixel = 2.0 * abs((viewToClip * (worldToView * vec4(center, 1))).w / viewToClip[1].y) / viewport.w;
    vec2 drawnSize = max(size, max(fewestPixels * pixel, 1e-20));
    tint.a *= (size.x / drawnSize.x) * (size.y / drawnSize.y);
    size = drawnSize;
#endif

    uv = quadCorner();
    mat2x3 axes = spriteAxes(particle.frame, center);
    vec2 corner = (uv - 0.5) * size;
    vec3 position;
    if (stretch > 0.0) {
        // Its top lies ahead of it, and its bottom behind where it was.
        vec3 trail = center - earlierPosition(particle, age - stretch);
        vec3 toEye = normalize(towardEye(center));
        vec3 up = unitOr(trail - toEye * dot(trail, toEye), axes[1]);
        position = center + trail * (uv.y - 1.0) + cross(up, toEye) * corner.x + up * corner.y;
    } else {
        vec2 turn = onCircle(particle.angle + particle.spin * age + shiftAndTurns.w);
        position = center + axes * (mat2(turn, -turn.y, turn.x) * corner);
    }
    place(position, position - moved);
}
