// The fragment shader of every mesh: its colour, normal, velocity, id or emitted light, or its depth alone.

in vec3 position;
in vec3 smoothNormal;
in vec4 uvSets;
centroid in vec4 tint;
#if VELOCITY
in vec4 steadyClip;
in vec4 previousClip;
#endif
layout(location = 0) out vec4 result;

uniform mat3 worldToView;
uniform vec4 baseColor;
uniform vec3 emissive;
uniform vec3 finish; // Metallic, roughness and coat.
uniform float alphaCutoff;
uniform float normalScale;
uniform float occlusionStrength;
uniform float monitorIsSrgb;
uniform float objectId;
uniform sampler2D colorMap, emissiveMap, metalRoughMap, normalMap, occlusionMap, monitor;
uniform vec4 placements[10]; // For each map, the two rows of its uv transform, with its uv set in w.

vec2 uvOf(int map) {
    vec3 uv = vec3(placements[2 * map].w > 0.0 ? uvSets.zw : uvSets.xy, 1);
    return vec2(dot(placements[2 * map].xyz, uv), dot(placements[2 * map + 1].xyz, uv));
}

// On the side that faces the camera.
vec3 faceNormal(vec3 toEye) {
#if FACETED
    vec3 normal = normalizeOr(cross(dFdx(position), dFdy(position)), toEye);
    return dot(normal, toEye) < 0.0 ? -normal : normal;
#else
    return normalizeOr(gl_FrontFacing ? smoothNormal : -smoothNormal, toEye);
#endif
}

vec3 bumped(vec3 normal) {
#if NORMAL_MAP
    // The tangents are the directions in which u and v grow, found from the screen's derivatives.
    vec2 uv = uvOf(3);
    vec2 across = dFdx(uv), up = dFdy(uv);
    float turn = (across.x * up.y - across.y * up.x < 0.0) == gl_FrontFacing ? -1.0 : 1.0;
    vec3 alongU = turn * (dFdx(position) * up.y - dFdy(position) * across.y);
    vec3 alongV = turn * (dFdy(position) * across.x - dFdx(position) * up.x);
    vec3 tangent = normalizeOr(alongU - normal * dot(normal, alongU), vec3(0));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= sign(dot(bitangent, alongV));
    vec3 bump = (texture(normalMap, uv).xyz * 2.0 - 1.0) * vec3(normalScale, normalScale, 1);
    return normalizeOr(mat3(tangent, bitangent, normal) * bump, normal);
#else
    return normal;
#endif
}

vec3 emittedLight() {
    vec3 glow = emissive;
#if EMISSIVE_MAP
    glow *= texture(emissiveMap, uvOf(1)).rgb;
#endif
#if MONITOR
    vec3 shown = textureLod(monitor, uvSets.xy, 0.0).rgb;
    glow += monitorIsSrgb > 0.0 ? decodeSrgb(shown) : shown;
#endif
    return glow;
}

vec3 surfaceColor(vec3 base, vec3 toEye) {
    vec3 normal = faceNormal(toEye);
#if BY_NORMAL
    base = decodeSrgb(0.5 + 0.5 * normal);
#endif
#if MONITOR
    return vec3(0);
#elif WATER
    return water(position, toEye, base);
#elif LIT
    vec2 metalRough = finish.xy;
    float occlusion = 1.0;
    float sun = sunShare(position, normal);
#if METAL_ROUGH_MAP
    metalRough *= texture(metalRoughMap, uvOf(2)).bg;
#endif
#if OCCLUSION_MAP
    vec2 open = texture(occlusionMap, uvOf(4)).rg;
    occlusion = mix(1.0, open.r, occlusionStrength);
#endif
#if BAKED_SHADOW
    sun = open.g;
#endif
    return shade(Surface(position, bumped(normal), toEye, base * (1.0 - metalRough.x),
                         mix(vec3(0.04), base, metalRough.x), metalRough.y, finish.z, occlusion),
                 sun);
#else
    return base;
#endif
}

void main() {
    vec4 base = baseColor * tint;
#if COLOR_MAP
    base *= texture(colorMap, uvOf(0));
#endif
#if PLAIN
    base.rgb = vec3(0.7);
#endif
    vec3 toEye = normalize(eye.xyz - position * eye.w);

#if COLOR
    result = vec4(surfaceColor(base.rgb, toEye) + emittedLight(), BLENDED == 1 ? base.a : 1.0);
#if OUTDOORS && !WATER
    result.rgb = throughHaze(result.rgb, position, toEye);
#endif
#elif EMISSION
    result = vec4(emittedLight() + (GLOWING == 1 ? base.rgb : vec3(0)), BLENDED == 1 ? base.a : 1.0);
#elif NORMALS
    result = vec4(normalize(worldToView * bumped(faceNormal(toEye))), 1);
#elif VELOCITY
    result = velocityBetween(previousClip, steadyClip);
#elif IDS
    result = vec4(objectId, 0, 0, 1);
#else
    result = vec4(0);
#endif

    // Last, so that neighbouring pixels keep their derivatives.
#if MASKED
    if (base.a < alphaCutoff) discard;
#elif BLENDED
    if (base.a >= alphaCutoff) discard;
#endif
}
