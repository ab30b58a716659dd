// "Optimising keeps the picture", where a target is fused away or a result is kept.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using SamePicture = Rig;
RUN_IN_EVERY_MODE(SamePicture);

TEST_P(SamePicture, OnlyANormalisedTargetTurnsNaNToZero) {
    shader("nan.frag", "color = vec4(intBitsToFloat(0x7FC00000 + int(time)));", "uniform float time;");
    shader("mark.frag", "color = vec4(isnan(texelFetch(source, ivec2(gl_FragCoord.xy), 0).r), 0, 0, 1);");
    for (const std::string_view format : {"r11g11b10f", "r16f", "rgba32f", "rgba8", "rgb10_a2"})
        EXPECT_PICTURE(run(with(R"({"targets": {"t": {"format": "$1"}},
                                    "steps": [{"shader": "nan.frag", "target": "t"}, {"shader": "mark.frag"}]})",
                                {format})),
                       vec4(format.ends_with('f'), 0, 0, 1))
            << format;
}

TEST_P(SamePicture, WhatIsDrawnOverAKeptResultDoesNotStayInIt) {
    shader(
        "costly.frag", R"(
        vec2 p = uv;
        for (int i = 0; i < 8; ++i) p = stir(stir(stir(p)));
        color = vec4(vec3(0.2 + 1e-5 * p.x), 1);)",
        "vec2 stir(vec2 p) { p = vec2(sin(p.x * 1.3 + p.y), cos(p.y * 1.7 - p.x)); return p * p + 0.3 * p.yx - 0.1; }");
    const std::string json =
        R"({"space": "$1", "steps": [{"shader": "costly.frag"}, {"callback": "scene", "blend": "add"}]})";
    const vec4 background{0.2, 0.2, 0.2, 1};
    only(with(json, {"linear"}));
    for (const double time : {0, 1, 2})
        EXPECT_PICTURE(frame(time), [&](Pixel p) { return background + ramp(p); }) << time;
    only(with(json, {"srgb"}));
    for (const double time : {0, 1, 2})
        EXPECT_PICTURE(frame(time), [&](Pixel p) { return decoded(background) + ramp(p); }, 3 * halfFloats) << time;
}

} // namespace
} // namespace lacquer::testing
