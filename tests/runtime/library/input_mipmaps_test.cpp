// Inputs with `mipmaps`.

#include "rig.hpp"

#include <algorithm>

namespace lacquer::testing {
namespace {

using InputMipmaps = Rig;
RUN_IN_EVERY_MODE(InputMipmaps);

TEST_P(InputMipmaps, HoldTheMeanOfEachSquare) {
    resize({8, 8});
    shader("level.frag", "color = texelFetch(source, ivec2(gl_FragCoord.xy) / 4, 2);");
    add(R"({"targets": {"t": {}}, "steps": [{"shader": "uv.frag", "target": "t"},
        {"shader": "level.frag", "inputs": {"source": {"from": "t", "mipmaps": true}}, "channels": "rg",
         "clear": [0, 0, 0, 1]}]})");
    EXPECT_PICTURE(frame(), [](Pixel at) { return vec4(at.x < 4 ? 0.25 : 0.75, at.y < 4 ? 0.25 : 0.75, 0, 1); });
}

TEST_P(InputMipmaps, TakeOnePassHoweverManyLevelsAndReadersThereAre) {
    shader("top.frag", "color = textureLod(source, uv, 20.0) * 0.5 + 0.0 * time;", "uniform float time;");
    const char* reader = R"({"shader": "top.frag", "inputs": {"source": {"from": "input", "mipmaps": true}})";
    add(with(R"({"steps": [$1}, $1, "blend": "add"}]})", {reader}));
    resize({64, 64});
    EXPECT_PICTURE(frame(), vec4(0.5, 0.5, 0.25, 1), 5e-3F);
    const auto makesMipmaps = [](const PassReport& pass) { return pass.kind == "mipmaps"; };
    EXPECT_EQ(std::ranges::count_if(passes(), makesMipmaps), 1);
}

TEST_P(InputMipmaps, AreRefusedWhereTheyCouldNotBeMade) {
    EXPECT_REFUSED(add(R"({"steps": [{"copy": {"from": "input", "mipmaps": true}}]})"), "shaders and callbacks");
    EXPECT_REFUSED(add(R"({"steps": [{"shader": "copy.frag",
        "inputs": {"source": {"from": "scene.depth", "mipmaps": true}}}]})"),
                   "depth or integers");
}

TEST_P(InputMipmaps, OfAnImageAreMadeForATargetTooAndLeftAloneByOneTap) {
    resize({8, 8});
    shader("top.frag", "color = textureLod(source, uv, 20.0);");
    shader("stripes.frag", "color = vec4(vec3(int(gl_FragCoord.x) % 2), 1);");
    const auto through = [&](const char* step) {
        const std::string inner = save(with(R"({"images": {"i": {"mipmaps": true}},
            "targets": {"output": {"size": [4, 4]}}, "steps": [$1]})",
                                            {step}));
        return run(with(R"({"targets": {"t": {}}, "steps": [{"shader": "stripes.frag", "target": "t"},
            {"use": "$1", "inputs": {"i": "t"}}]})",
                        {inner}));
    };
    EXPECT_PICTURE(through(R"({"shader": "top.frag", "inputs": {"source": "i"}})"), vec4(0.5, 0.5, 0.5, 1));
    const float tapped = through(R"({"copy": {"from": "i", "filter": "nearest"}})").at(0, 0).r;
    EXPECT_TRUE(tapped == 0 || tapped == 1) << tapped;
}

} // namespace
} // namespace lacquer::testing
