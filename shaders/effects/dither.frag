#version 330 core
// Rounds to a display's levels so that the error averages out. `pattern` is a constant param.
#include "lacquer/noise.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform int bits;
uniform bool animated;
uniform int frame;

void main() {
    vec4 c = texture(source, uv);
    float top = float((1 << bits) - 1);
    vec3 level = clamp(c.rgb, 0.0, 1.0) * top;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int seed = animated ? frame : 0;
#if pattern == 0
    // Triangular noise is equally strong at every level (Lipshitz et al., 1992). Next to black and white, where it
    // would be clipped, it is uniform instead.
    vec4 noise = random4(pixel, seed);
    vec3 inside = vec3(greaterThan(min(level, top - level), vec3(0.51)));
    vec3 offset = noise.x + inside * (noise.y - 0.498);
#else
    vec3 offset = vec3(bayer(pixel + ivec2(seed, seed >> 2)));
#endif
    color = vec4(clamp(floor(level + offset), 0.0, top) / top, c.a);
}
