// The light that comes from far away. `ambient` is what a white surface with that normal shows, and `surroundings` is
// what a mirror shows.

uniform vec3 toSun;
uniform vec3 sunlight;
uniform float waterLevel;

#if OUTDOORS
vec3 sky(vec3 direction) {
    float fromSun = 1.0 - dot(direction, toSun);
    float height = abs(direction.y);
    float sunward = 0.22 / (0.22 + fromSun);
    vec3 horizon = mix(vec3(0.20, 0.13, 0.22), vec3(1.15, 0.42, 0.13), sunward);
    vec3 middle = mix(vec3(0.02, 0.075, 0.19), vec3(0.13, 0.17, 0.29), sunward);
    vec3 color = mix(middle, vec3(0.012, 0.032, 0.10), saturate(height * 1.9 - 0.15));
    color = mix(color, horizon, 1.0 / square(1.0 + 60.0 * height * height));
    return color + vec3(1.0, 0.5, 0.17) * 0.0017 / (0.0012 + fromSun);
}

vec3 ambient(vec3 normal) {
    return mix(vec3(0.04, 0.033, 0.04), vec3(0.085, 0.115, 0.21), 0.5 + 0.5 * normal.y) +
           vec3(0.20, 0.085, 0.035) * square(0.5 + 0.5 * dot(normal, toSun));
}

vec3 surroundings(vec3 direction) { return sky(direction) * (1.0 - 0.75 * saturate(-6.0 * direction.y)); }

// Mist lies on the water, and thickens with distance from the middle of the scene.
vec3 throughHaze(vec3 color, vec3 position, vec3 toEye) {
    float thickness = dot(position.xz, position.xz) * 0.00015 * (0.3 + 1.0 / (1.0 + 0.9 * abs(position.y - waterLevel)));
    float sunward = 0.06 / (1.06 + dot(toEye, toSun));
    return mix(mix(vec3(0.15, 0.13, 0.25), vec3(1.25, 0.47, 0.16), sunward), color, 1.0 / (1.0 + thickness));
}
#else
vec3 ambient(vec3 normal) {
    return mix(vec3(0.17, 0.16, 0.15), vec3(0.40, 0.42, 0.46), 0.5 + 0.5 * normal.y) + 0.08 * normal.x;
}

vec3 surroundings(vec3 direction) {
    float ceiling = smoothstep(0.80, 0.88, direction.y);
    float window = smoothstep(0.88, 0.93, dot(direction, vec3(0.93, 0.3, 0.21)));
    return mix(vec3(0.13, 0.12, 0.11), vec3(0.33, 0.35, 0.39), smoothstep(-0.25, 0.1, direction.y)) + 1.2 * ceiling +
           1.8 * window;
}
#endif
