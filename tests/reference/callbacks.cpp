#include "reference/callbacks.hpp"

namespace lacquer::reference {

std::vector<Coat> coatsOf(const Call& call) {
    const double drift = std::fmod(0.13 * call.time + 0.21 * call.variant, 0.5);
    if (call.callback == "scene")
        return {{.color = {0.2 + drift, 0.5, 0.7 - drift, 0.75}, .depth = 0.625, .gaps = 7},
                {.color = {0.9, drift, 0.1, 0.5}, .depth = 0.375, .gaps = 2, .backFacing = true, .sampleMask = 6}};
    if (call.callback == "props")
        return {{.color = {drift, 0.8, 0.3, 0.4}, .depth = 0.4375, .gaps = 3, .sampleMask = 11},
                {.color = {0.4, 0.1, drift, 0.7}, .depth = 0.5625, .gaps = 4, .backFacing = true}};
    if (call.callback == "backdrop") return {{.color = {0.1, 0.6 - drift, 0.4, 0.6}, .depth = 0.875}};
    return {{.color = {call.callback == "scene.normals" ? drift : 0.5 - drift, 0.2, 0.3, 1}, .depth = 0.125}};
}

const char* const coatShader = R"(
uniform vec4 color;
uniform ivec2 corner;
uniform int gaps;
uniform bool textured;
uniform highp sampler2D picture;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main() {
    ivec2 p = ivec2(gl_FragCoord.xy) - corner;
    if (gaps > 0 && (p.x + 2 * p.y) % gaps == 0) discard;
    first = color + vec4(p.x % 3, p.y % 4, (p.x + p.y) % 5, p.x % 2) / 16.0;
    if (textured) first = 0.5 * first + 0.5 * texelFetch(picture, p % textureSize(picture, 0), 0);
    second = first.bgra;
})";

void paint(Canvas canvas, const Call& call, const Surface* texture) {
    for (const Coat& coat : coatsOf(call)) {
        canvas.backFacing = coat.backFacing;
        canvas.sampleMask = coat.sampleMask;
        draw(canvas, [&](int x, int y) {
            x -= canvas.area.x;
            y -= canvas.area.y;
            Color c = coat.color + glm::dvec4(x % 3, y % 4, (x + y) % 5, x % 2) / 16.0;
            if (texture) c = c * 0.5 + texture->at(x % texture->size.width, y % texture->size.height) * 0.5;
            c = computedInFloats(c);
            return Fragment{
                {c, Color(c[2], c[1], c[0], c[3])}, coat.depth, coat.gaps > 0 && (x + 2 * y) % coat.gaps == 0};
        });
    }
}

} // namespace lacquer::reference
