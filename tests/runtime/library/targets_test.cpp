// Sizes, formats, multisampling, levels and layers.

#include "rig.hpp"

#include <cmath>

namespace lacquer::testing {
namespace {

using Targets = Rig;
RUN_IN_EVERY_MODE(Targets);

TEST_P(Targets, HaveTheSizeThatTheyAskFor) {
    resize({100, 12});
    renderer->addFile("card.png", encodeImage(pictureOf({10, 6}, ramp), "card.png"));
    const std::pair<const char*, Extent> cases[] = {
        {"{}", {100, 12}},
        {R"({"scale": 0.3})", {30, 3}},
        {R"({"scale": 0.29})", {29, 3}}, // 100 * 0.29 is just under 29 in doubles.
        {R"({"scale": [0.5, 2]})", {50, 24}},
        {R"({"scale": "1 / n"})", {33, 4}},
        {R"({"scale": 0.0001})", {1, 1}},
        {R"({"size": [7, 5]})", {7, 5}},
        {R"({"size": ["width / n", "height + 0.9"]})", {33, 12}},
        {R"({"of": "half", "scale": 0.5})", {25, 3}},
        {R"({"of": "half"})", {50, 6}},
        {R"({"of": "card", "scale": [2, 0.5]})", {20, 3}},
    };
    for (const auto& [target, right] : cases) {
        only(with(R"({"params": {"n": {"type": "int", "default": 3}}, "images": {"card": "card.png"},
            "targets": {"half": {"scale": 0.5}, "t": $1},
            "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag"}]})",
                  {target}));
        EXPECT_PICTURE(frame(), {right.width, right.height, 0, 1}, 0) << target;
    }
}

TEST_P(Targets, FollowTheViewAndTheirParams) {
    Use& use = add(R"({"params": {"s": {"type": "float", "default": 0.5}}, "targets": {"t": {"scale": "s"}},
        "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag"}]})");
    EXPECT_PICTURE(frame(), {4, 3, 0, 1});
    resize({21, 9});
    EXPECT_PICTURE(frame(), {10, 4, 0, 1});
    use.set("s", 2);
    EXPECT_PICTURE(frame(), {42, 18, 0, 1});
}

TEST_P(Targets, ClampRoundAndDropChannelsByFormat) {
    const auto level = [](float value, float top) { return std::round(value * top) / top; };
    const float r8 = level(0.31F, 255);
    const float a8 = level(0.61F, 255);
    const float r16 = level(0.31F, 65535);
    const struct {
        const char* format;
        vec4 right;
        float tolerance = 2e-6F;
    } cases[] = {
        {"r8", {r8, 0, 0, 1}},
        {"rg8", {r8, 1, 0, 1}},
        {"rgb8", {r8, 1, 0, 1}},
        {"rgba8", {r8, 1, 0, a8}},
        {"r16", {r16, 0, 0, 1}},
        {"rg16", {r16, 1, 0, 1}},
        {"rgba16", {r16, 1, 0, level(0.61F, 65535)}},
        {"rgb10_a2", {level(0.31F, 1023), 1, 0, 2 / 3.0}, 2e-5F},  // NVIDIA reads it through 16 bits.
        {"srgb8_alpha8", decoded({151 / 255.0, 1, 0, a8}), 1e-3F}, // 0.31 is level 151.1 on the curve.
        {"r16f", {0.31, 0, 0, 1}, 3e-4F},
        {"rg16f", {0.31, 2.5, 0, 1}, 3e-4F},
        {"rgb16f", {0.31, 2.5, -0.5, 1}, 3e-4F},
        {"rgba16f", {0.31, 2.5, -0.5, 0.61}, 5e-4F},
        {"r32f", {0.31, 0, 0, 1}},
        {"rg32f", {0.31, 2.5, 0, 1}},
        {"rgb32f", {0.31, 2.5, -0.5, 1}},
        {"rgba32f", {0.31, 2.5, -0.5, 0.61}},
        {"r11g11b10f", {0.31, 2.5, 0, 1}, 4e-3F},
    };
    const std::set<std::string> notOnEs{"r16", "rg16", "rgba16", "rgb16f", "rgb32f"};
    for (const auto& [format, right, tolerance] : cases) {
        const std::string json =
            with(R"({"targets": {"t": {"format": "$1"}, "output": {"format": "rgba32f"}}, "steps": [
            {"shader": "fill.frag", "uniforms": {"value": [0.31, 2.5, -0.5, 0.61]}, "target": "t"},
            {"shader": "copy.frag"}]})",
                 {format});
        if (context::isEs() && notOnEs.contains(format))
            EXPECT_REFUSED(add(json), "cannot run on this device", with("needs the format $1", {format}));
        else
            EXPECT_PICTURE(run(json), right, tolerance) << format;
    }
}

TEST_P(Targets, StoreNanAsZeroIfNormalised) {
    shader("nan.frag", "color = vec4(uintBitsToFloat(0x7fc00000u + uint(zero)), 1, 0, 1);", "uniform int zero = 0;");
    EXPECT_PICTURE(run(R"({"targets": {"t": {"format": "rgba8"}},
        "steps": [{"shader": "nan.frag", "target": "t"}, {"shader": "copy.frag"}]})"),
                   green);
}

TEST_P(Targets, HoldIntegers) {
    for (const std::string sign : {"u", "i"}) {
        renderer->addFile(sign + "write.frag", with("#version 330 core\nout $1vec4 id; uniform int first;\n"
                                                    "void main() { id = $1vec4(first, 7, 3, 9); }",
                                                    {sign}));
        shader(sign + "read.frag", "color = vec4(texture(ids, uv));", "uniform " + sign + "sampler2D ids;");
        const int first = sign == "u" ? 200 : -100;
        const std::pair<std::string, vec4> layouts[] = {
            {"r", {first, 0, 0, 1}}, {"rg", {first, 7, 0, 1}}, {"rgba", {first, 7, 3, 9}}};
        for (const auto& [channels, right] : layouts)
            for (const char* bits : {"8", "16", "32"}) {
                const std::string format = channels + bits + (sign == "u" ? "ui" : "i");
                only(with(R"({"targets": {"t": {"format": "$1"}}, "steps": [
                    {"shader": "$2write.frag", "uniforms": {"first": $3}, "target": "t"},
                    {"shader": "$2read.frag", "inputs": {"ids": "t"}}]})",
                          {format, sign, std::to_string(first)}));
                EXPECT_PICTURE(frame(), right, 0) << format;
            }
    }
}

TEST_P(Targets, KeepAllThirtyTwoBitsOfAnInteger) {
    renderer->addFile("write.frag", "#version 330 core\nout uint id; void main() { id = 0xdeadbeefu; }");
    shader("read.frag", "color = vec4(texture(ids, uv).r == 0xdeadbeefu, texture(seven, uv).r, 0, 1);",
           "uniform usampler2D ids, seven;");
    EXPECT_PICTURE(run(R"({"targets": {"t": {"format": "r32ui"}, "c": {"format": "r8ui"}}, "steps": [
        {"shader": "write.frag", "target": "t"}, {"clear": [7, 0, 0, 0], "target": "c"},
        {"shader": "read.frag", "inputs": {"ids": "t", "seven": "c"}}]})"),
                   {1, 7, 0, 1});
}

TEST_P(Targets, HoldDepthThatCanBeSampled) {
    view->onDraw("wall", painting({.area = leftHalf, .z = -0.25}));
    for (const char* format : {"depth16", "depth24", "depth32f", "depth24_stencil8", "depth32f_stencil8"}) {
        only(with(R"({"targets": {"z": {"format": "$1"}}, "steps": [
            {"callback": "wall", "target": [], "depth": "z"}, {"shader": "copy.frag", "inputs": {"source": "z"}}]})",
                  {format}));
        EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.x < 4 ? 0.375 : 1, 0, 0, 1); }) << format;
    }
}

TEST_P(Targets, GetNoDepthIfOnlyQuadsDrawIntoThem) {
    resize({32, 32});
    EXPECT_PICTURE(run(R"({"targets": {"t": {"scale": 0.5}},
        "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag"}]})"),
                   {16, 16, 0, 1});
    for (const PassReport& pass : passes())
        for (const TextureReport& output : pass.outputs)
            EXPECT_TRUE(pass.kind == "callback" || output.format < Format::Depth16) << output.name;
}

TEST_P(Targets, InputAndOutputTakeAFormat) {
    EXPECT_PICTURE(run(R"({"targets": {"input": {"format": "r16f"}}, "steps": [{"shader": "copy.frag"}]})"),
                   [](Pixel p) { return vec4(p.u, 0, 0, 1); });
    EXPECT_PICTURE(run(R"({"targets": {"output": {"format": "rgba8"}},
        "steps": [{"shader": "fill.frag", "uniforms": {"value": [3, -1, 0.2, 1]}}]})"),
                   {1, 0, 0.2, 1});
}

TEST_P(Targets, StartTransparentWhateverThePoolHeld) {
    shader("left.frag", "if (uv.x > 0.5) discard; color = vec4(1, 0, 0, 1);");
    add(R"({"targets": {"a": {}, "b": {}}, "steps": [{"shader": "uv.frag", "target": "a"},
        {"shader": "shift.frag", "target": "b"}, {"shader": "shift.frag"}]})");
    frame();
    only(R"({"targets": {"t": {}}, "steps": [{"shader": "left.frag", "target": "t"}, {"shader": "copy.frag"}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? red : nothing; });
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "left.frag"}]})"), [](Pixel p) { return p.x < 4 ? red : ramp(p); });
}

TEST_P(Targets, ReadAsTheyStartedIfTheirWriterIsOff) {
    Use& use = add(R"({"params": {"on": {"type": "bool", "default": true}}, "targets": {"t": {}},
        "steps": [{"clear": [1, 0, 0, 1], "target": "t", "if": "on"}, {"shader": "copy.frag"}]})");
    EXPECT_PICTURE(frame(), red);
    use.set("on", false);
    EXPECT_PICTURE(frame(), nothing);
}

TEST_P(Targets, CanBeReadByTheStepThatWritesThem) {
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "shift.frag", "inputs": {"source": "output"}, "repeat": 3}]})"),
                   [&](Pixel p) { return ramp(pixelAt(std::min(p.x + 3, 7), p.y, size)); });
}

TEST_P(Targets, AreWrittenSeveralAtOnceInTheOrderOfLocations) {
    shader("two.frag", "color = vec4(1, 0, 0, 1); other = vec4(0, 0.5, 0, 0);", "layout(location = 1) out vec4 other;");
    view->onDraw("red", painting({red}));
    for (const auto& [step, right] : {std::pair{R"("shader": "two.frag")", vec4(1, 1, 0, 1)},
                                      std::pair{R"("callback": "red")", vec4(1, 0, 2, 3)}}) {
        only(with(R"({"targets": {"x": {}, "y": {}}, "steps": [{$1, "target": ["y", "x"]},
            {"shader": "gain.frag", "inputs": {"source": "x"}, "uniforms": {"gain": 2}, "target": "x"},
            {"shader": "sum.frag", "inputs": {"a": "x", "b": "y"}}]})",
                  {step}));
        EXPECT_PICTURE(frame(), right) << step;
    }
}

TEST_P(Targets, ResolveSamplesOnlyWhereTheyAreRead) {
    view->onDraw("edge", painting(edgeQuad));
    EXPECT_PICTURE(run(R"({"targets": {"t": {"samples": 4}, "z": {"samples": 4, "format": "depth24"}}, "steps": [
        {"callback": "edge", "target": "t", "depth": "z"}, {"callback": "edge", "target": "t", "depth": "z"},
        {"shader": "copy.frag", "inputs": {"source": "t"}}]})"),
                   [](Pixel p) { return vec4(edgeCoverage(p)); });
    int resolves = 0;
    for (const PassReport& pass : passes())
        if (!pass.inputs.empty() && pass.inputs[0].samples > 1 &&
            (pass.outputs.empty() || pass.outputs[0].samples == 1))
            ++resolves;
    EXPECT_EQ(resolves, multisamples() ? 1 : 0);
    EXPECT_EQ(passes().front().outputs.at(0).samples, multisamples() ? 4 : 1);
}

TEST_P(Targets, GiveEachSampleToASampler2DMS) {
    view->onDraw("edge", painting(edgeQuad));
    shader("count.frag",
           "color = vec4(0); for (int i = 0; i < 4; ++i) "
           "color += vec4(texelFetch(each, ivec2(gl_FragCoord.xy), i).r == 1.0);",
           "uniform sampler2DMS each;");
    const char* counting = R"({"targets": {"t": {"samples": 4}},
        "steps": [{"callback": "edge", "target": "t"}, {"shader": "count.frag", "inputs": {"each": "t"}}]})";
    if (multisamples())
        EXPECT_PICTURE(run(counting), [](Pixel p) { return vec4(4 * edgeCoverage(p)); });
    else
        EXPECT_REFUSED(add(counting), "cannot run on this device", "count.frag", "sampler2DMS");
}

TEST_P(Targets, ResolveDepthToSampleZero) {
    view->onDraw("edge", painting(edgeQuad));
    shader("compare.frag",
           "float z = texture(source, uv).r;"
           "color = vec4(z == texelFetch(each, ivec2(gl_FragCoord.xy), 0).r, z == 0.25 || z == 1.0,"
           "texture(source, vec2(0.1)).r, texture(source, vec2(0.9)).r);",
           "uniform sampler2DMS each;");
    // The second technique is for a device with no sampler2DMS.
    add(R"({"targets": {"z": {"samples": 4, "format": "depth32f"}}, "techniques": [
        {"steps": [{"callback": "edge", "target": [], "depth": "z"},
            {"shader": "compare.frag", "inputs": {"source": {"from": "z", "filter": "nearest"}, "each": "z"}}]},
        {"steps": [{"callback": "edge", "target": [], "depth": "z"}, {"shader": "copy.frag", "inputs": {"source": "z"}}]}]})");
    EXPECT_PICTURE(frame(),
                   [](Pixel p) { return multisamples() ? vec4(1, 1, 0.25, 1) : vec4(p.x < 3 ? 0.25 : 1, 0, 0, 1); });
}

TEST_P(Targets, TakeFewerSamplesIfTheDeviceLacksThem) {
    EXPECT_PICTURE(run(R"({"targets": {"t": {"samples": 64}},
        "steps": [{"callback": "scene", "target": "t"}, {"copy": "t"}]})"),
                   ramp);
}

TEST_P(Targets, OfAMultisampledSceneHaveSmoothEdgesAndWholeDepths) {
    view->settings().samples = 4;
    view->onDraw("scene", painting(edgeQuad));
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(edgeCoverage(p)); });
    const Image depth = run(R"({"steps": [{"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})");
    const int covered = depth.at(3, 0).r < 0.5 ? 4 : 3;
    EXPECT_PICTURE(depth, [&](Pixel p) { return vec4(p.x < covered ? 0.25 : 1, 0, 0, 1); });
}

TEST_P(Targets, GenerateLevelsByAveraging) {
    resize({8, 8});
    shader("square.frag", "vec2 p = floor(gl_FragCoord.xy); color = vec4(p * p, 0, 1);");
    shader("lod.frag", "color = textureLod(source, uv, 2.0);");
    const auto mean = [](int at) { return at < 4 ? (0 + 1 + 4 + 9) / 4.0 : (16 + 25 + 36 + 49) / 4.0; };
    for (const char* read : {R"("shader": "lod.frag", "inputs": {"source": {"from": "t", "filter": "nearest"}})",
                             R"("copy": {"from": "t[2]", "filter": "nearest"})"}) {
        only(with(R"({"targets": {"t": {"levels": "all"}},
            "steps": [{"shader": "square.frag", "target": "t"}, {"mipmaps": "t"}, {$1}]})",
                  {read}));
        EXPECT_PICTURE(frame(), [&](Pixel p) { return vec4(mean(p.x), mean(p.y), 0, 1); }) << read;
    }
}

TEST_P(Targets, AreDrawnAndReadOneLevelAtATime) {
    resize({21, 10});
    shader("resolution.frag", "color = vec4(resolution, 0, 1);", "uniform vec2 resolution;");
    shader("lod.frag", "color = textureLod(source, uv, level);", "uniform float level;");
    const vec4 sizes[] = {{21, 10, 0, 1}, {10, 5, 0, 1}, {5, 2, 0, 1}, {2, 1, 0, 1}};
    for (const char* read : {R"("shader": "lod.frag", "inputs": {"source": "t"})", R"("copy": "t[level]")",
                             R"("shader": "size.frag", "inputs": {"source": "t[level]"})"}) {
        Use& use = only(with(R"({"params": {"level": {"type": "float"}}, "targets": {"t": {"levels": 4}},
            "steps": [{"shader": "resolution.frag", "target": "t[index]", "repeat": 4}, {$1}]})",
                             {read}));
        for (const int level : {0, 1, 3, 9, -1}) {
            use.set("level", level);
            EXPECT_PICTURE(frame(), sizes[std::clamp(level, 0, 3)]) << read << ", level " << level;
        }
    }
}

TEST_P(Targets, HoldAPyramidInAViewOfAnySize) {
    view->onDraw("scene", painting({vec4(0.125)}));
    add(R"({"params": {"depth": {"type": "int", "default": 5}}, "targets": {"p": {"scale": 0.5, "levels": "depth"}},
        "steps": [{"copy": "input", "target": "p[0]"},
            {"copy": "p[index]", "target": "p[index + 1]", "repeat": "depth - 1"},
            {"copy": "p[depth - 1 - index]", "target": "p[depth - 2 - index]", "repeat": "depth - 1", "blend": "add"},
            {"copy": "p[0]", "blend": "add"}]})");
    for (const Extent each : {Extent{64, 64}, {37, 3}, {2, 2}, {1, 1}}) {
        resize(each);
        EXPECT_PICTURE(frame(), vec4(0.125 * 6)) << each.width << "x" << each.height;
    }
}

TEST_P(Targets, WithLayersAreDrawnInTurnAndReadWhole) {
    resize({6, 2});
    shader("layer.frag", "color = vec4(layer, 0, 0, 1);", "uniform int layer;");
    shader("array.frag", "color = texture(all_, vec3(uv, floor(gl_FragCoord.x)));", "uniform sampler2DArray all_;");
    shader("cube.frag",
           "int face = int(gl_FragCoord.x); vec3 to = vec3(0); to[face / 2] = face % 2 == 0 ? 1.0 : -1.0;"
           "color = texture(all_, to);",
           "uniform samplerCube all_;");
    for (const auto& [layers, reader] : {std::pair{R"("2 * 3")", "array"}, std::pair{R"("cube")", "cube"}}) {
        only(with(R"({"targets": {"t": {"size": [4, 4], "layers": $1}}, "steps": [
            {"shader": "layer.frag", "target": "t"},
            {"shader": "plus.frag", "inputs": {"source": "t[1]"}, "uniforms": {"value": [0, 1, 0, 0]}, "target": "t[4]"},
            {"shader": "$2.frag", "inputs": {"all_": "t"}}]})",
                  {layers, reader}));
        EXPECT_PICTURE(frame(), [](Pixel p) { return p.x == 4 ? vec4(1, 1, 0, 1) : vec4(p.x, 0, 0, 1); }) << reader;
    }
}

TEST_P(Targets, TakeALayerAndThenALevel) {
    shader("layer.frag", "color = vec4(layer, 0, 0, 1);", "uniform int layer;");
    EXPECT_PICTURE(run(R"({"targets": {"t": {"size": [8, 4], "layers": 3, "levels": 2}, "s": {}}, "steps": [
        {"shader": "layer.frag", "target": "t"}, {"mipmaps": "t"},
        {"shader": "size.frag", "inputs": {"source": "t[2][1]"}, "target": "s"},
        {"shader": "sum.frag", "inputs": {"a": "s", "b": "t[2][1]"}}]})"),
                   {4 + 2, 2, 0, 2});
}

} // namespace
} // namespace lacquer::testing
