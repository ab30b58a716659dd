#version 330 core
// Finds the edge through each pixel, follows it to both its ends, and blends across it by as much as a straight line
// between them would cover (Lottes, "FXAA", 2009).
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D luma;
uniform sampler2D filteredLuma;
uniform vec2 texelSize;
uniform float threshold;
uniform float subpixel;

// How many pixels the edge runs from `start`, against `along` and with it, and the luma there less `level`.
void findEnds(vec2 start, vec2 along, float level, float tolerance, out vec2 reach, out vec2 change) {
    reach = vec2(0.0);
    change = vec2(0.0);
    vec2 searching = vec2(1.0);
    for (int i = 0; i < 10 && searching.x + searching.y > 0.0; ++i) {
        reach += searching * (i < 3 ? 1.0 : i < 7 ? 2.0 : 5.0);
        change.x = texture(filteredLuma, start - reach.x * along).r - level;
        change.y = texture(filteredLuma, start + reach.y * along).r - level;
        searching *= step(abs(change), vec2(tolerance));
    }
}

void main() {
    color = texture(source, uv);
    float here = texture(luma, uv).r;
    vec4 sides = vec4(neighbor(luma, uv, -1, 0).r, neighbor(luma, uv, 1, 0).r, neighbor(luma, uv, 0, -1).r,
                      neighbor(luma, uv, 0, 1).r);
    float high = max(here, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    float range = high - min(here, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if (range < max(0.0301, high * threshold)) return;

    vec4 corners = vec4(neighbor(luma, uv, -1, -1).r, neighbor(luma, uv, 1, -1).r, neighbor(luma, uv, -1, 1).r,
                        neighbor(luma, uv, 1, 1).r);
    vec3 bendY = vec3(corners.xy + corners.zw - 2.0 * sides.xy, 2.0 * (sides.z + sides.w - 2.0 * here));
    vec3 bendX = vec3(corners.xz + corners.yw - 2.0 * sides.zw, 2.0 * (sides.x + sides.y - 2.0 * here));
    // The small terms settle ties, which are common, in one way on every driver.
    bool horizontal = dot(abs(bendY) - abs(bendX), vec3(1.0)) > -1e-3;
    vec2 steps = (horizontal ? sides.zw : sides.xy) - here;
    bool backward = abs(steps.x) > abs(steps.y) - 1e-3;
    float contrast = backward ? steps.x : steps.y;
    vec2 across = (horizontal ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) * (backward ? -1.0 : 1.0);

    vec2 reach;
    vec2 change;
    findEnds(uv + 0.5 * across * texelSize, abs(across.yx) * texelSize, here + 0.5 * contrast, 0.243 * abs(contrast),
             reach, change);
    // Only the half of a stair's tread that ends in the other side's shade takes on that shade.
    bool covered = (reach.x < reach.y ? change.x : change.y) * contrast > 0.1 * contrast * contrast;
    float coverage = covered ? 0.5 - (min(reach.x, reach.y) - 0.5) / (reach.x + reach.y - 1.0) : 0.0;

    float speck = smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - here) / range);
    vec4 other = fetchClamped(source, ivec2(gl_FragCoord.xy + across));
    color = unweigh(mix(weigh(color), weigh(other), max(coverage, 0.5 * subpixel * speck * speck)));
}
