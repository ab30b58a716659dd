#version 330 core
// Follows each edge to its ends, draws the straight line that such a stair came from, and gives the areas that this
// line cuts from the two pixels at the edge (Jimenez et al., 2012). The areas are computed, not looked up.
// Red and green: what this pixel takes from its left one, and gives it. Blue and alpha: the same for the one below.
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D edges;
uniform int search;
uniform float corners;

const ivec2 right = ivec2(1, 0);
const ivec2 up = ivec2(0, 1);

// Whether there is an edge between a pixel and the one before it along `axis`.
bool edgeBefore(ivec2 pixel, ivec2 axis) { return dot(fetchClamped(edges, pixel).xy, vec2(axis)) > 0.5; }

// One end of a straight edge.
struct End {
    float away;  // From the middle of the pixel.
    float side;  // Where the outline turns: 1 toward the pixel's side of the edge, -1 away, 0 both or neither.
    float share; // 1, or `corners` if it goes on that way as at the corner of a box.
};

// `heading` is 1 or -1.
End follow(ivec2 pixel, ivec2 along, int heading) {
    ivec2 across = along.yx;
    ivec2 border = pixel + along * max(heading, 0); // The pixel after the border that the search has reached.
    End end = End(0.5, 0.0, 1.0);
    for (int i = 0; i < search; ++i) {
        bool inward = edgeBefore(border, along);
        bool outward = edgeBefore(border - across, along);
        end.side = float(inward) - float(outward);
        if (inward || outward || !edgeBefore(border + along * min(heading, 0), across)) break;
        border += heading * along;
        end.away += 1.0;
    }
    if (edgeBefore(border + (end.side > 0.0 ? across : -2 * across), along)) end.share = corners;
    return end;
}

// The area within this pixel under a line that falls from half a pixel at an end, to nothing at `zeroAt` from it.
float areaUnder(End end, float zeroAt) {
    vec2 heights = max(1.0 - (end.away + vec2(-0.5, 0.5)) / zeroAt, 0.0);
    return 0.25 * zeroAt * (heights.x * heights.x - heights.y * heights.y) * end.share;
}

vec2 straightShares(ivec2 pixel, ivec2 along) {
    End first = follow(pixel, along, -1);
    End last = follow(pixel, along, 1);
    float middle = 0.5 * (first.away + last.away);
    vec2 taken = vec2(first.side * areaUnder(first, middle), last.side * areaUnder(last, middle));
    return vec2(dot(max(taken, 0.0), vec2(1.0)), dot(max(-taken, 0.0), vec2(1.0)));
}

// A step of a diagonal stair has an edge below, and one on its left (`side` -1) or right (1).
bvec2 stepAt(ivec2 pixel, int side) { return bvec2(edgeBefore(pixel, up), edgeBefore(pixel + right * max(side, 0), right)); }

// How many more steps follow, upward (`heading` 1) or downward, and how far above the stair's middle the line ends.
vec2 followStair(ivec2 pixel, int side, int heading) {
    ivec2 stride = heading * ivec2(side, 1);
    int steps = 0;
    for (; steps < search / 2 && all(stepAt(pixel + stride, side)); ++steps) pixel += stride;
    bool level = edgeBefore(heading > 0 ? pixel + stride : pixel - right * side, up);
    bool upright = edgeBefore((heading > 0 ? pixel + up : pixel + stride) + right * max(side, 0), right);
    // Upward, the last riser is followed by a tread that is too long, or goes on itself. Downward it is the reverse.
    return vec2(steps, steps == search / 2 ? 0.0 : 0.5 * float(heading) * (float(upright) - float(level)));
}

// The shares across the edge below a step, or -1 if the pixel is no step of a stair.
vec2 stairShares(ivec2 pixel, int side) {
    if (!all(stepAt(pixel, side))) return vec2(-1.0);
    vec2 lower = followStair(pixel, side, -1);
    vec2 upper = followStair(pixel, side, 1);
    if (lower.x + upper.x < 2.0) return vec2(-1.0);
    float lift = mix(lower.y, upper.y, (lower.x + 0.5) / (lower.x + upper.x + 1.0));
    vec2 legs = 0.5 + vec2(lift, -lift);
    return 0.5 * legs * legs;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 falling = stairShares(pixel, -1);
    vec2 stair = max(falling, stairShares(pixel, 1));
    // A stair is blended across its treads alone.
    bool riser = falling.x >= 0.0 || stairShares(pixel - right, 1).x >= 0.0;
    color = vec4(0.0);
    if (edgeBefore(pixel, right) && !riser) color.xy = straightShares(pixel, up);
    if (edgeBefore(pixel, up)) color.zw = stair.x >= 0.0 ? stair : straightShares(pixel, right);
}
