// The metallic-roughness model of glTF 2.0, appendix B. Reflections of the surroundings use the fit from Karis,
// "Physically Based Shading on Mobile" (2014).

#if LIT
struct Surface {
    vec3 position;
    vec3 normal;
    vec3 toEye;
    vec3 diffuse;
    vec3 specular; // Reflectance, seen square on.
    float roughness;
    float coat;
    float occlusion;
};

#if SHADOWED
uniform sampler2D shadowMap;
uniform mat4 worldToShadow;
uniform float shadowTexel;

// Three texels of a row: 1 for each that lets the sun reach this depth.
vec3 unshadowed(ivec2 texel, float depth) {
    vec3 nearest = vec3(texelFetch(shadowMap, texel - ivec2(1, 0), 0).r, texelFetch(shadowMap, texel, 0).r,
                        texelFetch(shadowMap, texel + ivec2(1, 0), 0).r);
    return clamp((nearest - depth) * 1000.0 + 1.0, 0.0, 1.0);
}

// The weights of a quadratic B-spline.
vec3 weights(float f) { return vec3(0.5 * square(1.0 - f), 0.75 - square(f - 0.5), 0.5 * f * f); }

// Drivers differ on polygon offsets and on how shadow samplers filter, so the bias and the filter are done here.
float sunShare(vec3 position, vec3 faceNormal) {
    vec3 at = (worldToShadow * vec4(position + 2.2 * shadowTexel * faceNormal, 1)).xyz;
    float side = float(textureSize(shadowMap, 0).x);
    vec2 inside = clamp(at.xy * side, 1.0, side - 1.01);
    ivec2 texel = ivec2(inside);
    float depth = min(at.z, 1.0);
    mat3 rows = mat3(unshadowed(texel - ivec2(0, 1), depth), unshadowed(texel, depth), unshadowed(texel + ivec2(0, 1), depth));
    return max(abs(at.x - 0.5), abs(at.y - 0.5)) < 0.5 ? dot(weights(fract(inside.x)), rows * weights(fract(inside.y))) : 1.0;
}
#else
float sunShare(vec3 position, vec3 faceNormal) { return 1.0; }
#endif

#if POLISHED
uniform samplerCube probe;

vec3 reflection(vec3 direction, float roughness) { return textureLod(probe, direction, roughness * 6.0).rgb; }
#else
vec3 reflection(vec3 direction, float roughness) {
    return mix(surroundings(direction), ambient(direction), smoothstep(0.05, 0.7, roughness));
}
#endif

// GGX's distribution and Smith's visibility, times pi. The least roughness keeps highlights wider than a pixel.
float highlight(float roughness, float normalHalf, float normalLight, float normalEye) {
    float alpha = square(max(roughness, 0.14));
    float spread = square(normalHalf) * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha * 0.5 / (spread * spread * mix(2.0 * normalLight * normalEye, normalLight + normalEye, alpha));
}

vec3 direct(Surface s, vec3 toLight) {
    vec3 halfway = normalizeOr(toLight + s.toEye, s.normal);
    float normalLight = saturate(dot(s.normal, toLight));
    float normalEye = max(dot(s.normal, s.toEye), 0.01);
    float normalHalf = saturate(dot(s.normal, halfway));
    float grazing = fifthPower(1.0 - saturate(dot(halfway, toLight)));
    vec3 fresnel = mix(s.specular, vec3(1), grazing);
    vec3 color = s.diffuse * (1.0 - fresnel) + fresnel * highlight(s.roughness, normalHalf, normalLight, normalEye);
#if COATED
    color += s.coat * mix(0.04, 1.0, grazing) * highlight(0.0, normalHalf, normalLight, normalEye);
#endif
    return min(color * normalLight, 24.0);
}

vec3 indirect(Surface s) {
    float normalEye = saturate(dot(s.normal, s.toEye));
    vec3 mirrored = reflect(-s.toEye, s.normal);
    vec4 fit = s.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 weight = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * normalEye)) * fit.x + fit.y) + fit.zw;
    vec3 color = s.diffuse * ambient(s.normal) +
                 max(s.specular * weight.x + weight.y, 0.0) * reflection(mirrored, s.roughness);
#if COATED
    color = mix(color, reflection(mirrored, 0.0), s.coat * mix(0.06, 1.0, fifthPower(1.0 - normalEye)));
#endif
    return color * s.occlusion;
}

#if OUTDOORS
uniform vec4 lamps[6]; // The position and intensity of each.
uniform vec4 occluders[6];

// The share of the sky that a ball hides falls with the square of its distance.
float unhidden(Surface s, vec4 ball) {
    vec3 toBall = ball.xyz - s.position;
    float nearness = inversesqrt(dot(toBall, toBall) + 1e-6);
    return 1.0 - saturate(dot(s.normal, toBall) * nearness * square(ball.w * nearness));
}

vec3 lamplight(Surface s, vec4 position, vec4 intensity) {
    vec3 toLamp = position.xyz - s.position;
    float nearness = inversesqrt(dot(toLamp, toLamp) + 1e-6);
    return direct(s, toLamp * nearness) * intensity.rgb * min(square(nearness), 4.0);
}
#endif

// `sun` is the share of the sun that reaches it.
vec3 shade(Surface s, float sun) {
    vec3 color = direct(s, toSun) * sunlight * sun;
#if OUTDOORS
    float open = unhidden(s, occluders[0]) * unhidden(s, occluders[1]) * unhidden(s, occluders[2]) *
                 unhidden(s, occluders[3]) * unhidden(s, occluders[4]) * unhidden(s, occluders[5]);
    s.occlusion *= open;
    color += open * (lamplight(s, lamps[0], lamps[1]) + lamplight(s, lamps[2], lamps[3]) +
                     lamplight(s, lamps[4], lamps[5]));
#endif
    return color + indirect(s);
}
#endif
