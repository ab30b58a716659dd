// Still water: the scene drawn upside down, seen through slow ripples.

#if WATER
uniform sampler2D mirror;

// The slope of one train of waves. The angle is wrapped here, because drivers' sines part ways on large ones.
vec2 ripple(vec2 position, vec2 wavesPerUnit, float wavesPerLoop) {
    return normalize(wavesPerUnit) * sin(2.0 * pi * fract(dot(position, wavesPerUnit) + wavesPerLoop * loopPhase) - pi);
}

vec3 water(vec3 position, vec3 toEye, vec3 depths) {
    vec2 swell = ripple(position.xz, vec2(0.13, 0.31), 70.0) + ripple(position.xz, vec2(-0.29, 0.43), 95.0);
    vec2 bent = position.xz + 0.13 * swell;
    vec2 slope = swell + ripple(bent, vec2(0.4, 1.5), 170.0) + 0.8 * ripple(bent, vec2(-0.9, 2.3), -210.0);

    // Far ripples are smaller than a pixel, so there they only blur.
    float steepness = saturate(toEye.y);
    vec4 clip = worldToClip * vec4(position, 1);
    vec2 at = 0.5 + 0.5 * clip.xy / clip.w + slope * vec2(0.002, 0.005) * smoothstep(0.02, 0.24, steepness);
    vec2 blur = vec2(0, 0.002);
    vec3 reflected = 0.5 * (textureLod(mirror, at + blur, 0.0).rgb + textureLod(mirror, at - blur, 0.0).rgb);
    return mix(depths, reflected, mix(0.16, 0.95, fifthPower(1.0 - steepness * (0.8 + 0.03 * slope.y))));
}
#endif
