#version 330 core
// Sorts each cell's pixels into two layers: those well in front of the focus, and the rest.
#include "depth_of_field_lens.glsl"
#include "lacquer/alpha.glsl"

in vec2 uv;
layout(location = 0) out vec4 far;
layout(location = 1) out vec4 near;
layout(location = 2) out vec4 circles; // The far layer's radius and its share of the cell, then the near one's.
uniform sampler2D source;

void main() {
    float sharpAt = texelFetch(focus, ivec2(0), 0).r;
    ivec2 last = textureSize(source, 0) - 1;
    vec4 farSum = vec4(0.0);
    vec4 nearSum = vec4(0.0);
    vec2 totals = vec2(0.0);
    vec4 radii = vec4(0.0);
    for (int y = 0; y < cell; ++y)
        for (int x = 0; x < cell; ++x) {
            ivec2 pixel = min(ivec2(gl_FragCoord.xy) * cell + ivec2(x, y), last);
            float radius = confusion(pixel, sharpAt);
            vec2 shares = layerShares(radius);
            // Sharp pixels count for little, or their colour would bleed into the blur beside them.
            shares.x = max(shares.x, 0.004 * (1.0 - shares.y));
            vec4 c = weigh(texelFetch(source, pixel, 0));
            farSum += shares.x * c;
            nearSum += shares.y * c;
            totals += shares;
            // A cell has one radius for each layer, so it takes that of the pixels whose discs are the brightest.
            float say = (0.1 + abs(luminance(c.rgb))) / (0.25 + radius * radius);
            radii += vec4(max(radius, 0.0), 1.0, -radius, 1.0) * shares.xxyy * say;
        }
    far = settled(farSum / max(totals.x, 1e-9));
    near = settled(nearSum / max(totals.y, 1e-9));
    // Averaging into cells and enlarging again blur too, so the circles are made smaller by as much.
    vec2 radius = radii.xz / max(radii.yw, 1e-9);
    circles.xz = sqrt(max(radius * radius - (1.0 - 1.0 / float(cell * cell)), 0.1 * radius * radius));
    circles.yw = totals / float(cell * cell);
}
