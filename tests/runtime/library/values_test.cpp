// What reaches a shader: params, expressions, built-in uniforms, images, and colour spaces.

#include "rig.hpp"

#include <cmath>

namespace lacquer::testing {
namespace {

using Values = Rig;
RUN_IN_EVERY_MODE(Values);

vec4 asVec4(const Value& value) {
    vec4 result{0};
    for (int i = 0; const double number : value.numbers()) result[i++] = static_cast<float>(number);
    return result;
}

TEST_P(Values, ParamsOfEveryTypeReachTheirUniforms) {
    const struct {
        const char* param;
        const char* uniform;
        const char* color;
        vec4 initial;
        Value set;
        vec4 changed;
    } cases[] = {
        {R"("float", "default": 0.5)", "float p", "vec4(p)", vec4(0.5), "-2.5", vec4(-2.5)},
        {R"("float", "min": 2, "max": 3)", "float p", "vec4(p)", vec4(2), 3, vec4(3)},
        {R"("int", "default": -3)", "int p", "vec4(p)", vec4(-3), 7, vec4(7)},
        {R"("bool")", "bool p", "vec4(p)", nothing, "true", white},
        {R"("vec2", "default": [1, 2])", "vec2 p", "p.xyxy", {1, 2, 1, 2}, glm::vec2(3, 4), {3, 4, 3, 4}},
        {R"("vec3")", "vec3 p", "p.xyzz", nothing, "1,0.5,0", {1, 0.5, 0, 0}},
        {R"("vec4", "default": [1, 2, 3, 4])", "vec4 p", "p", {1, 2, 3, 4}, {4, 3, 2, 1}, {4, 3, 2, 1}},
        {R"("mat3")", "mat3 p", "p[1].xyzz", {0, 1, 0, 0}, glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9), {4, 5, 6, 6}},
        {R"("mat4")", "mat4 p", "p[3]", {0, 0, 0, 1}, glm::mat4(nothing, nothing, nothing, red), red},
        {R"("color", "default": "#ff8000")", "vec4 p", "p", decoded({1, 128 / 255.0, 0, 1}), "#00008040",
         decoded({0, 0, 128 / 255.0, 64 / 255.0})},
        {R"("color", "default": [0.5, 0, 1])",
         "vec3 p",
         "vec4(p, 1)",
         decoded({0.5, 0, 1, 1}),
         {0, 0.25, 0, 0.5},
         decoded({0, 0.25, 0, 1})},
        {R"("enum", "values": ["a", "b", "c"])", "int p", "vec4(p)", nothing, "c", vec4(2)},
        {R"("enum", "values": ["a", "b"], "default": "b")", "int p", "vec4(p)", white, "a", nothing},
        {R"("vec2", "length": 2, "default": [[1, 2], [3, 4]])",
         "vec2 p[2]",
         "vec4(p[0], p[1])",
         {1, 2, 3, 4},
         {5, 6, 7, 8},
         {5, 6, 7, 8}},
        {R"("float", "length": 20)", "float p[20]", "vec4(p[19])", nothing, std::vector<double>(20, 3), vec4(3)},
    };
    for (int number = 0; const auto& each : cases) {
        const std::string path = "p" + std::to_string(++number) + ".frag";
        shader(path, with("color = $1;", {each.color}), with("uniform $1;", {each.uniform}));
        Use& use = only(with(R"({"params": {"p": {"type": $1}}, "steps": [{"shader": "$2"}]})", {each.param, path}));
        EXPECT_PICTURE(frame(), each.initial) << each.param;
        use.set("p", each.set);
        EXPECT_PICTURE(frame(), each.changed) << each.param;
        use.reset("p");
        EXPECT_PICTURE(frame(), each.initial) << each.param;
    }
}

TEST_P(Values, AParamRefusesWhatDoesNotFitAndKeepsItsValue) {
    Use& use = add(R"({"params": {"value": {"type": "vec4", "default": [1, 0, 0, 1], "min": 0, "max": [1, 2, 3, 4]},
        "curve": {"type": "enum", "values": ["aces", "filmic"]}, "n": {"type": "int"},
        "tint": {"type": "color", "default": "#ff0000"}}, "steps": [{"shader": "fill.frag"}]})");
    EXPECT_REFUSED(use.set("vaule", 1), "vaule", "did you mean 'value'");
    EXPECT_REFUSED(use.set("value", {1, 2}), "value");
    EXPECT_REFUSED(use.set("value", {0, 2.5, 0, 0}), "value");
    EXPECT_REFUSED(use.set("value", {0, 0, -1, 0}), "value");
    EXPECT_REFUSED(use.set("value", {0, 0, std::nan(""), 0}), "value");
    EXPECT_REFUSED(use.set("curve", "flimic"), "flimic", "filmic");
    EXPECT_REFUSED(use.set("curve", 2), "curve");
    EXPECT_REFUSED(use.set("n", 1.5), "'n'");
    EXPECT_REFUSED(use.set("n", "1x"), "'n'");
    EXPECT_REFUSED(use.set("tint", "#ff00"), "tint");
    EXPECT_REFUSED(use.get("absent"), "absent");
    EXPECT_PICTURE(frame(), red);

    use.set("value", {1, 2, 3, 4}).set("curve", "filmic").set("tint", "#0000ff");
    EXPECT_EQ(asVec4(use.get("value")), vec4(1, 2, 3, 4));
    EXPECT_EQ(use.get("curve").number(), 1);
    EXPECT_EQ(asVec4(use.get("tint")).b, 1);
    EXPECT_EQ(use.describe().params.size(), 3U);
}

TEST_P(Values, ComeFromTheStepThenAParamThenTheFrameThenTheInitialiser) {
    shader("four.frag", "color = vec4(a, deltaTime, time, d);",
           "uniform float a = 9.0, deltaTime = 9.0, time = 9.0, d = 4.0, unused;");
    add(R"({"params": {"a": {"type": "float", "default": 8}, "deltaTime": {"type": "float", "default": 2}},
        "steps": [{"shader": "four.frag", "uniforms": {"a": true, "unused": 0}, "inputs": {"source": "input"}}]})");
    EXPECT_PICTURE(frame(3), {1, 2, 3, 4});
}

TEST_P(Values, AUniformCanNameAWholeParam) {
    EXPECT_PICTURE(run(R"({"params": {"tint": {"type": "color", "default": [0.5, 0.5, 1, 0.5]}},
        "steps": [{"shader": "fill.frag", "uniforms": {"value": "tint"}}]})"),
                   decoded({0.5, 0.5, 1, 0.5}));
}

TEST_P(Values, ExpressionsMeanWhatTheyDoInC) {
    const std::pair<const char*, double> cases[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"-(1 + 2) * -2", 6},
        {"7 % 4 + 5.5 % 2", 4.5},
        {"2 * 7 % 4", 2},
        {"width + height / 4", 9.5},
        {"time * k", 3.75},
        {"(1 < 2) + (2 <= 2) + (3 > 4) + (4 >= 5) + (1 == 1) + (1 != 1)", 3},
        {"(1 && 0) + (0 || 2) + !0 + !3", 2},
        {"1 || 0 && 0", 1},
        {"0.5 && 0.25", 1},
        {"true ? false ? 1 : 2 : 3", 2},
        {"min(3, 2) + max(3, 7) + abs(-1)", 10},
        {"floor(-1.5) + ceil(1.2) + round(2.5)", 3},
        {"sqrt(16) + pow(2, 3) + log2(32)", 17},
        {"sin(0.5) + cos(2)", std::sin(0.5) + std::cos(2)},
        {"center.x * 10 + center.y", 12},
        {"curve == curve.agx ? curve.aces + 5 : 0", 5},
        {"(16777217 - 16777216) * 1e1", 10},
    };
    for (const auto& [expression, right] : cases) {
        only(with(R"j({"params": {"k": {"type": "float", "default": 1.5}, "center": {"type": "vec2", "default": [1, 2]},
            "curve": {"type": "enum", "values": ["aces", "agx"], "default": "agx"}},
            "steps": [{"shader": "fill.frag", "uniforms": {"value": ["$1", 0, 0, 0]}}]})j",
                  {expression}));
        EXPECT_PICTURE(frame(2.5), {right, 0, 0, 0}) << expression;
    }
}

TEST_P(Values, LetNamesExpressionsAndParamsHideBuiltInNames) {
    Use& use = add(R"({"params": {"height": {"type": "float", "default": 2}},
        "let": {"side": "width / height", "area": "side * side"}, "targets": {"t": {"size": ["side", "area"]}},
        "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag"},
            {"shader": "plus.frag", "uniforms": {"value": [0, 0, "area + time", 0]}}]})");
    EXPECT_PICTURE(frame(1), {4, 16, 17, 1});
    use.set("height", 4);
    EXPECT_PICTURE(frame(2), {2, 4, 6, 1});
}

TEST_P(Values, TheFrameSetsItsUniforms) {
    shader("clock.frag", "color = uv.x < 0.5 ? vec4(time, deltaTime, frame, 0) : date;",
           "uniform float time, deltaTime; uniform int frame; uniform vec4 date;");
    add(R"({"steps": [{"shader": "clock.frag"}]})");
    EXPECT_EQ(frame(1).at(0, 0), vec4(1, 0, 0, 0));
    EXPECT_EQ(frame(1.25).at(0, 0), vec4(1.25, 0.25, 1, 0));
    renderer->renderFrame(
        {.size = size, .timeSeconds = 9, .deltaSeconds = 0.5, .index = 40, .date = {1999, 12, 31, 7}});
    EXPECT_PICTURE(host.read(), [](Pixel p) { return p.x < 4 ? vec4(9, 0.5, 40, 0) : vec4(1999, 12, 31, 7); });
    EXPECT_EQ(frame(10).at(0, 0), vec4(10, 1, 41, 0));
}

TEST_P(Values, ThePointerFollowsAPressThatBeganInTheView) {
    shader("pointer.frag", "color = pointer;", "uniform vec4 pointer;");
    view->viewport() = {0, 0, 0.5, 1};
    (void)frame();
    EXPECT_FALSE(view->readsPointer());
    view->chain().add("pointer.frag");
    const auto held = [&](std::optional<glm::vec2> at) {
        renderer->renderFrame({.size = size, .pointer = at});
        return host.read().at(0, 0);
    };
    EXPECT_EQ(held({{0.75, 0.5}}), nothing);
    EXPECT_EQ(held({{0.25, 0.5}}), nothing);
    EXPECT_EQ(held({}), nothing);
    EXPECT_EQ(held({{0.125, 0.5}}), vec4(0.25, 0.5, 0.25, 0.5));
    EXPECT_EQ(held({{0.75, 0.75}}), vec4(1.5, 0.75, 0.25, -0.5));
    EXPECT_EQ(held({}), vec4(1.5, 0.75, -0.25, -0.5));
    EXPECT_TRUE(view->readsPointer());

    shader("own.frag", "color = vec4(pointer, 0, 1);", "uniform vec2 pointer = vec2(2, 3);");
    view->chain().add("own.frag");
    EXPECT_EQ(held({}), vec4(2, 3, 0, 1));
}

TEST_P(Values, ResolutionIsThatOfTheStepsTarget) {
    shader("resolution.frag", "color = vec4(resolution, texelSize);", "uniform vec2 resolution, texelSize;");
    EXPECT_PICTURE(run(R"({"targets": {"t": {"size": [4, 2]}},
        "steps": [{"shader": "resolution.frag", "target": "t"}, {"shader": "copy.frag"}]})"),
                   {4, 2, 0.25, 0.5});
}

TEST_P(Values, ShadersIncludeFilesBesideThem) {
    renderer->addFile("deep/lib/a.glsl", "#include \"../b.glsl\"\nfloat a() { return b() + 1.0; }\n");
    renderer->addFile("deep/b.glsl", "float b() { return 2.0; }");
    shader("deep/main.frag", "color = vec4(a());", "#include \"lib/a.glsl\"");
    view->chain().add("deep/main.frag");
    EXPECT_EQ(view->chain().at(0).name(), "main");
    EXPECT_PICTURE(frame(), vec4(3));
}

TEST_P(Values, FilesAsWindowsSavesThemGiveTheSamePicture) {
    renderer->addFile("我的 效果/着色/绿.glsl", "\xEF\xBB\xBF// 绿色\r\nconst vec4 tint = vec4(0, 1, 0, 1);\r\n");
    renderer->addFile("我的 效果/着色/a.frag", "\xEF\xBB\xBF#version 330 core\r\n#include \".\\绿.glsl\"\r\n"
                                               "out vec4 c;\r\nvoid main() { c = tint; }");
    renderer->addFile("我的 效果/fx.json", "\xEF\xBB\xBF{ // 注释\r\n/* more */ \"$schema\": \"x\", \"version\": 1,\r\n"
                                           "\"steps\": [{\"shader\": \"着色\\\\a.frag\"}]}\r\n");
    view->chain().add("我的 效果\\fx.json");
    EXPECT_PICTURE(frame(), green);
}

std::string png(vec4 stored) {
    Image picture = Image::blank({1, 1}, Format::Rgba8, Space::Srgb);
    picture.set(0, 0, stored);
    return encodeImage(picture, "a.png");
}

TEST_P(Values, ImagesArriveInTheInputsSpace) {
    const vec4 stored{0.2, 0.4, 0.6, 0.8};
    renderer->addFile("a.png", png(stored));
    renderer->addFile("a.exr", encodeImage(pictureOf({1, 1}, [&](Pixel) { return stored; }), "a.exr"));
    const auto shown = [&](const char* space, const char* image) {
        return run(with(R"({"space": {"input": "$1", "output": "linear"}, "images": {"i": $2},
            "steps": [{"shader": "copy.frag", "inputs": {"source": "i"}}]})",
                        {space, image}));
    };
    EXPECT_PICTURE(shown("linear", R"("a.png")"), decoded(stored));
    EXPECT_PICTURE(shown("srgb", R"({"file": "a.png", "description": "A swatch"})"), stored);
    EXPECT_PICTURE(shown("linear", R"({"file": "a.png", "space": "data"})"), stored);
    EXPECT_PICTURE(shown("linear", R"("a.exr")"), stored);
    EXPECT_PICTURE(shown("srgb", R"("a.exr")"), encoded(stored));
    EXPECT_PICTURE(shown("linear", R"({"color": [0.2, 0.4, 0.6, 0.8]})"), decoded(stored));
}

TEST_P(Values, ImagesStandUprightAndCanHaveMipmaps) {
    resize({8, 8});
    renderer->addFile("ramp.exr", encodeImage(pictureOf(size, ramp), "ramp.exr"));
    EXPECT_PICTURE(run(R"({"images": {"i": "ramp.exr"}, "steps": [{"copy": "i"}]})"), ramp);
    shader("top.frag", "color = textureLod(source, uv, 3.0);");
    EXPECT_PICTURE(run(R"({"images": {"i": {"file": "ramp.exr", "mipmaps": true}},
        "steps": [{"shader": "top.frag", "inputs": {"source": "i"}}]})"),
                   {0.5, 0.5, 0.25, 1});
}

TEST_P(Values, AnImageCanBeSetForEachUse) {
    renderer->addFile("red.png", png(red));
    renderer->addFile("green.png", png(green));
    renderer->setTexture("video", host.texture(size, ramp, Space::Srgb));
    Use& use = add(R"({"images": {"i": "red.png"}, "steps": [{"copy": "i"}]})");
    EXPECT_PICTURE(frame(), red);
    use.set("i", "green.png");
    EXPECT_PICTURE(frame(), green);
    EXPECT_REFUSED(use.set("i", "absent.png"), "absent.png");
    EXPECT_EQ(use.get("i").text(), "green.png");
    use.set("i", "video");
    EXPECT_PICTURE(frame(), [](Pixel p) { return decoded(ramp(p)); });
    use.reset("i");
    EXPECT_PICTURE(frame(), red);
}

TEST_P(Values, AHostTextureSuppliesTheImageOfItsName) {
    const char* needed = R"({"images": {"mask": {}}, "steps": [{"copy": "mask"}]})";
    EXPECT_REFUSED(add(needed), "mask");
    add(R"({"images": {"mask": {"color": [0, 0, 1]}}, "steps": [{"copy": "mask"}]})");
    EXPECT_PICTURE(frame(), blue);
    renderer->setTexture("mask", host.texture(size, ramp, Space::Data));
    EXPECT_PICTURE(frame(), ramp);
    renderer->setTexture("mask", {});
    EXPECT_PICTURE(frame(), blue);
    renderer->setTexture("mask", host.texture({1, 1}, [](Pixel) { return green; }));
    EXPECT_PICTURE(run(needed), green);
}

TEST_P(Values, ASixteenBitHostTextureKeepsItsPrecisionWhenConverted) {
    const Formula fine = [](Pixel p) { return vec4(glm::vec3(static_cast<float>(60'000 + p.x) / 65535), 1); };
    const OwnedTexture scan = renderer->upload(pictureOf(size, fine).converted(Format::Rgba16, Space::Linear));
    Texture asSrgb = *scan;
    asSrgb.space = Space::Srgb;
    renderer->setTexture("scan", asSrgb);
    add(R"({"images": {"scan": {}}, "targets": {"output": {"format": "rgba32f"}}, "steps": [{"copy": "scan"}]})");
    EXPECT_PICTURE(frame(), [&](Pixel p) { return decoded(fine(p)); }, 1e-5F);
}

TEST_P(Values, VolumesAreReadWithSampler3DAndNeverConverted) {
    shader("lut.frag", "color = texture(lut, texture(source, uv).rgb * 0.5 + 0.25);", "uniform sampler3D lut;");
    std::string cube = "LUT_3D_SIZE 2\n"; // Turns (r, g, b) into (b, r, g).
    for (const char* blueText : {"0", "1"})
        for (const char* greenText : {"0", "1"})
            for (const char* redText : {"0", "1"}) cube += with("$1 $2 $3\n", {blueText, redText, greenText});
    renderer->addFile("turn.cube", cube);
    Use& use = add(R"({"images": {"lut": "turn.cube"}, "steps": [{"shader": "lut.frag", "inputs": {"lut": "lut"}}]})");
    const auto turned = [](Pixel p) { return vec4(0.25, p.u, p.v, 1); };
    EXPECT_PICTURE(frame(), turned, 5e-3F);

    Image volume = decodeImage(cube, "turn.cube");
    volume.space = Space::Srgb;
    const OwnedTexture uploaded = renderer->upload(volume);
    renderer->setTexture("mine", *uploaded);
    use.set("lut", "mine");
    EXPECT_PICTURE(frame(), turned, 5e-3F);
}

TEST_P(Values, ColourIsConvertedExactlyWhereSpacesDiffer) {
    constexpr vec4 scene{-0.02, 0.5, 2, 0.5};
    constexpr vec4 lift{0, 0.125, 0.125, 0};
    view->onDraw("scene", painting({scene}));
    const auto moved = [](vec4 color, Space from, Space to) {
        return from == to ? color : to == Space::Srgb ? encoded(color) : decoded(color);
    };
    const auto name = [](Space space) { return space == Space::Srgb ? "srgb" : "linear"; };
    for (unsigned bits = 0; bits < 16; ++bits) {
        const auto pick = [&](unsigned bit) { return (bits & bit) != 0 ? Space::Srgb : Space::Linear; };
        view->settings().sceneSpace = pick(1);
        renderer->setScreen({.framebuffer = host.framebuffer(), .space = pick(8)});
        only(with(R"({"space": {"input": "$1", "output": "$2"},
            "steps": [{"shader": "plus.frag", "uniforms": {"value": [0, 0.125, 0.125, 0]}}]})",
                  {name(pick(2)), name(pick(4))}));
        EXPECT_PICTURE(frame(), moved(moved(scene, pick(1), pick(2)) + lift, pick(4), pick(8)), 4e-3F) << bits;
    }
}

TEST_P(Values, EachCompositorOfAChainWorksInItsOwnSpace) {
    const char* halve = R"({"space": "$1", "steps": [{"shader": "gain.frag", "uniforms": {"gain": 0.5}}]})";
    for (const char* space : {"srgb", "srgb", "linear"}) add(with(halve, {space}));
    EXPECT_PICTURE(frame(), [](Pixel p) { return decoded(encoded(ramp(p)) * 0.25F) * 0.5F; });
}

TEST_P(Values, APlainSceneStepIsConvertedAndOthersAreNot) {
    view->onDraw("other", painting(rampQuad));
    const auto drawn = [&](const char* keys) {
        return run(with(R"({"space": {"input": "srgb", "output": "linear"}, "targets": {"t": {}},
            "steps": [{"target": "t", $1}, {"copy": "t"}]})",
                        {keys}));
    };
    EXPECT_PICTURE(drawn(R"("callback": "scene")"), [](Pixel p) { return encoded(ramp(p)); });
    EXPECT_PICTURE(drawn(R"("callback": "scene", "args": {"scheme": "ids"})"), ramp);
    EXPECT_PICTURE(drawn(R"("callback": "other")"), ramp);
}

TEST_P(Values, AnEmptyChainReturnsItsPictureExactly) {
    const Formula fine = [](Pixel p) { return vec4(p.u / 3, 1e5 * p.v, -1e-7, p.u); };
    view->setScene({.color = host.texture(size, fine)});
    EXPECT_PICTURE(frame(), fine, 0);
}

TEST_P(Values, IdentityPassesAreExactAtAnOddSize) {
    resize({37, 23});
    const Formula noise = [](Pixel p) { return vec4((p.x * 7 + p.y * 13) % 64, p.x % 2, p.y % 2, 1); };
    view->setScene({.color = host.texture(size, noise)});
    EXPECT_PICTURE(run(R"({"steps": [{"shader": "copy.frag", "repeat": 5, "inputs": {"source": "output"}}]})"), noise,
                   optimised() ? 0
                               : 5e-3F); // Unoptimised, it is filtered, and llvmpipe rounds half floats toward zero.
}

TEST_P(Values, DarkGradientsDoNotBandByDefault) {
    EXPECT_PICTURE(run(R"({"targets": {"t": {}}, "steps": [
        {"shader": "gain.frag", "uniforms": {"gain": 0.002}, "target": "t"},
        {"shader": "gain.frag", "uniforms": {"gain": 500}}]})"),
                   ramp);
}

} // namespace
} // namespace lacquer::testing
