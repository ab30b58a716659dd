#include "lacquer/camera.glsl"
#include "lacquer/color.glsl"

uniform sampler2D depth;
uniform sampler2D steady;

// The view distance of a pixel. After taa the picture is steady while the depth still jitters, so taa's own is used.
float distanceAt(ivec2 pixel) {
    float held = texelFetch(steady, pixel, 0).r;
    return max(held > 0.0 && held < 0.99 * maxHalf ? held : viewDistance(texelFetch(depth, pixel, 0).r), 1e-4);
}
