// The fragment shader of every element: its light, its velocity or its normal. Colours are multiplied by their alpha.

uniform sampler2D picture, sceneDepth;
uniform vec2 depthToClip;
uniform float farDepth;
uniform float intensity;
uniform float hiding; // 0 if it only adds light, and else 1.
uniform float soft;
uniform vec3 toSun, sunlight, ambient;

in vec2 uv;
in vec4 tint;
#if SHEET
flat in vec4 cellCorners;
flat in float cellShare;
#endif
#if SOFT
in float ahead;
#endif
#if VELOCITY
in vec4 steadyClip, lastClip;
#endif
#if MODEL || NORMALS
in vec3 worldPosition;
#endif
#if MODEL
in vec3 smoothNormal;
in vec3 emission;
in float pictured;
#endif
#if DECAL
flat in vec4 worldToBoxX, worldToBoxY, worldToBoxZ;
#endif
layout(location = 0) out vec4 result;

// A pixel takes an element's velocity where that hides this much of it, or adds this much light.
const float noticeable = 0.1;
const float brightest = 60000.0; // A 16-bit float holds it.

vec4 pictureAt(vec2 at) {
#if SHEET
    // Half a texel is kept from the cell's edge, so that its neighbour does not bleed in.
    vec2 margin = 0.5 * sheet / vec2(textureSize(picture, 0));
    at = clamp(at, margin, 1.0 - margin);
    return mix(texture(picture, (cellCorners.xy + at) / sheet), texture(picture, (cellCorners.zw + at) / sheet), cellShare);
#elif MODEL
    return mix(vec4(1), texture(picture, at), pictured);
#else
    return texture(picture, at);
#endif
}

#if SOFT || DECAL
float depthHere() { return texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r; }

// The point of the scene in this pixel, in the view's space.
vec3 sceneInView() {
    vec2 clip = 2.0 * (gl_FragCoord.xy - viewport.xy) / viewport.zw - 1.0;
    vec4 point = clipToView * vec4(clip, depthHere() * depthToClip.x + depthToClip.y, 1);
    return point.xyz / max(point.w, 1e-12);
}
#endif

#if DECAL
// The picture lies in the box's x and z, with its top toward -z. It fades toward the lid and the floor of the box, and on
// surfaces so steep that it would streak.
vec4 projected() {
    vec4 world = viewToWorld * vec4(sceneInView(), 1);
    vec3 inBox = vec3(dot(worldToBoxX, world), dot(worldToBoxY, world), dot(worldToBoxZ, world));
    vec3 up = normalize(worldToBoxY.xyz);
    float level = abs(dot(unitOr(cross(dFdx(world.xyz), dFdy(world.xyz)), up), up));
    float fade = (1.0 - smoothstep(0.3, 0.5, abs(inBox.y))) * smoothstep(0.0, 0.3, level);
    vec4 color = pictureAt(vec2(0.5 + inBox.x, 0.5 - inBox.z));
    bool inside = max(abs(inBox.x), abs(inBox.z)) <= 0.5 && depthHere() != farDepth;
    return inside ? color * fade : vec4(0);
}
#endif

#if MODEL || NORMALS
// On the side that faces the camera.
vec3 surfaceNormal() {
    vec3 toEye = normalize(towardEye(worldPosition));
    vec3 face = unitOr(cross(dFdx(worldPosition), dFdy(worldPosition)), toEye);
    face = dot(face, toEye) < 0.0 ? -face : face;
#if MODEL
    vec3 given = unitOr(smoothNormal, face);
    return dot(given, face) < 0.0 ? -given : given;
#else
    return face;
#endif
}
#endif

void main() {
#if DECAL
    vec4 texel = projected();
#else
    vec4 texel = pictureAt(uv);
#endif
    float opacity = tint.a;
#if SOFT
    opacity *= clamp((-sceneInView().z - ahead) / soft, 0.0, 1.0);
#endif

#if OPAQUE
    // It fades by leaving pixels out, by Jimenez's interleaved gradient noise.
    float threshold = fract(52.9829189 * fract(dot(gl_FragCoord.xy - viewport.xy, vec2(0.06711056, 0.00583715))));
    bool shows = texel.a >= 0.5 && opacity > threshold;
    vec4 color = vec4(tint.rgb * texel.rgb / max(texel.a, 0.5), 1);
#else
    vec4 color = texel * vec4(tint.rgb, hiding) * opacity;
    bool shows = true;
#endif
#if MODEL && OPAQUE
    vec3 normal = surfaceNormal();
    vec3 light = ambient * (0.75 + 0.25 * normal.y) + sunlight * max(dot(normal, toSun), 0.0);
    color.rgb = emission + (EMISSION == 1 ? vec3(0) : color.rgb * light);
#endif
    color.rgb = min(color.rgb * intensity, brightest);

#if VELOCITY
    shows = shows && max(max(color.r, color.g), max(color.b, color.a)) >= noticeable;
    bool wasAhead = min(lastClip.w, steadyClip.w) > 0.0;
    vec2 moved = 0.5 * (steadyClip.xy / steadyClip.w - lastClip.xy / lastClip.w);
    result = vec4(wasAhead ? clamp(moved, -64.0, 64.0) : vec2(0), 0, 1);
#elif NORMALS
    result = vec4(normalize(mat3(worldToView) * surfaceNormal()), 1);
#else
    result = color;
#endif
#if OPAQUE || VELOCITY
    if (!shows) discard; // Last, so that neighbouring pixels keep their derivatives.
#endif
}
