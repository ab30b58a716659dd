#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

uniform sampler2D velocity;
uniform float shutter;
uniform float maxLength;

// Half the way that a point moves while the shutter is open, in fractions of the height.
vec2 sweep(vec4 motion) {
    vec2 moved = finite(motion).xy;
    if (max(abs(moved.x), abs(moved.y)) == maxHalf) return vec2(0.0); // An infinite velocity is a fault, not a motion.
    vec2 way = shutter * moved * aspectOf(vec2(textureSize(velocity, 0)));
    return 0.5 * way * min(1.0, maxLength / max(length(way), 1e-9));
}

// Nearly equal lengths go to the first, so that rounding does not choose.
vec2 longer(vec2 a, vec2 b) { return dot(b, b) > 1.002 * dot(a, a) ? b : a; }
