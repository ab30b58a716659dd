#version 330 core
// Spreads each cell's light evenly over its circle of confusion, by gathering from all the cells that can reach this
// one. The layers, and the guess at what the near one hides, follow Jimenez, "Next Generation Post Processing in Call
// of Duty: Advanced Warfare" (2014).
#include "iris.glsl"
#include "lacquer/alpha.glsl"

in vec2 uv;
layout(location = 0) out vec4 farBlur; // Each layer is a mean times its weight, which is at most 1.
layout(location = 1) out vec4 nearBlur;
layout(location = 2) out vec4 weights; // Those two, and the near layer's share of this cell before the blur.
uniform sampler2D far;
uniform sampler2D near;
uniform sampler2D circles;
uniform sampler2D tiles;
uniform int tile;
uniform float rotation;

// Gathers one layer, whose circles count as no less than `least` and no more than `most`. Gives the weight.
float gather(sampler2D layer, bool inFront, float least, float most, out vec4 sum) {
    // In front of the focus, the iris is seen upside down.
    vec2 turn = unitVector(-radians(rotation)) * (inFront ? 1.0 : -1.0);
    float reach = most > 0.0 ? most + 0.5 : -1.0;
    float total = 0.0;
    sum = vec4(0.0);
    for (float y = -floor(reach); y <= reach; ++y) {
        float across = sqrt(max(reach * reach - y * y, 0.0));
        for (float x = -floor(across); x <= across; ++x) {
            ivec2 there = ivec2(gl_FragCoord.xy + vec2(x, y) + 64.0) - 64;
            vec4 both = fetchClamped(circles, there);
            vec2 circle = inFront ? both.zw : both.xy;
            float weight = circle.y * irisShare(turned(vec2(x, y), turn), min(max(circle.x, least), most));
            sum += weight * fetchClamped(layer, there);
            total += weight;
        }
    }
    sum = settled(sum / max(total, 1.0));
    return min(total, 1.0);
}

void main() {
    vec4 here = texture(circles, uv);
    vec2 nearby = texelFetch(tiles, ivec2(gl_FragCoord.xy) / tile, 0).xy;
    // What lies behind cannot spread over something sharper. Under the near layer, all that is around fills in.
    float hidden = here.z * smoothstep(0.5, 1.0, here.w);
    float radius = nearby.y > 0.0 ? max(max(here.x, hidden), 0.49) : 0.0;
    float farWeight = gather(far, false, max(hidden, 0.49), radius, farBlur);
    weights = vec4(farWeight, gather(near, true, 0.49, nearby.x, nearBlur), here.w, 1.0);
}
