#include "lacquer/camera.glsl"

uniform sampler2D focus;
uniform float aperture;

// The radius of a thin lens's circle of confusion, in fractions of the height: negative in front of the focus.
float confusion(float depth) {
    float sharpAt = texelFetch(focus, ivec2(0), 0).r;
    return aperture * clamp(1.0 - sharpAt / max(viewDistance(depth), 1e-4), -1.0, 1.0);
}
