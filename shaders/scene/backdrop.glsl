// What lies behind every object: the sky with its sun and clouds, or the studio's wall.

in vec3 ray;
layout(location = 0) out vec4 result;

#if OUTDOORS
const int cloudPeriod = 32;

float lattice(ivec2 cell) {
    uint h = uint(cell.x & (cloudPeriod - 1)) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u;
    h = (h ^ (h >> 15)) * 0x2c1b3c6du;
    return float(int(h >> 16)) / 65535.0;
}

float valueNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(lattice(cell), lattice(cell + ivec2(1, 0)), f.x),
               mix(lattice(cell + ivec2(0, 1)), lattice(cell + ivec2(1, 1)), f.x), f.y);
}

vec3 backdrop(vec3 direction) {
    vec3 color = sky(direction);
    float height = max(direction.y, 0.0);
    float fromSun = 1.0 - dot(direction, toSun);

    vec2 p = direction.xz / (height + 0.12) * vec2(1.5, 2.2) + vec2(loopPhase * float(cloudPeriod), 3.0);
    float broad = valueNoise(p);
    float density = 0.55 * broad + 0.3 * valueNoise(p * 3.0 + broad) + 0.15 * valueNoise(p * 7.0);
    float cover = smoothstep(0.48, 0.7, density) * smoothstep(0.04, 0.2, height);
    vec3 litEdge = mix(vec3(0.30, 0.13, 0.17), vec3(1.6, 0.62, 0.25), 0.05 / (0.05 + fromSun));
    vec3 cloud = mix(litEdge, litEdge * vec3(0.2, 0.26, 0.45), smoothstep(0.56, 0.85, density));
    color = mix(color, cloud, cover * 0.85);

    return color + vec3(30, 17, 7) * (1.0 - smoothstep(0.00005, 0.00016, fromSun));
}
#else
vec3 backdrop(vec3 direction) {
    return mix(vec3(0.008, 0.009, 0.013), vec3(0.045, 0.05, 0.07), smoothstep(-0.8, 0.4, direction.y));
}
#endif

void main() {
#if VELOCITY
    result = velocityBetween(worldToPreviousClip * vec4(ray, 0), worldToSteadyClip * vec4(ray, 0));
#else
    result = vec4(backdrop(normalize(ray)), 1);
#endif
}
