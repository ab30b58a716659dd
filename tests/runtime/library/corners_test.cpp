// Where two features meet, and a compiler could lose one of them.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Corners = Rig;
RUN_IN_EVERY_MODE(Corners);

TEST_P(Corners, ACopyBlendsWithTheAlphaThatItsSourceKept) {
    view->onDraw("under", painting({blue}));
    EXPECT_PICTURE(run(with(R"({"targets": {"a": {"format": "rgb8"}, "b": {"format": "rgb8"}}, "steps": [
        {"callback": "under", "target": "b"}, $1, {"copy": "a", "target": "b", "blend": "alpha"}, {"shader": "shift.frag"}]})",
                            {fillStep("1, 0, 0, 0.25", R"("target": "a")")})),
                   red);
}

TEST_P(Corners, ABorderHasTheFormatOfTheTargetThatIsRead) {
    const std::string json =
        with(R"({"targets": {"a": {"format": "rgb8"}, "b": {}}, "steps": [$1, {"copy": "a", "target": "b"},
        {"shader": "left.frag", "inputs": {"source": {"wrap": "border"}}}]})",
             {fillStep("1, 0, 0, 1", R"("target": "a")")});
    shader("left.frag", "color = textureOffset(source, uv, ivec2(-1, 0));");
    EXPECT_PICTURE(run(json), [](Pixel p) { return p.x == 0 ? nothing : red; });
}

TEST_P(Corners, ProofsDoNotHoldPastWhatNumbersCan) {
    const auto after = [&](std::string_view body) {
        shader("odd.frag", body);
        return run(R"({"steps": [{"shader": "uv.frag"}, {"shader": "odd.frag"}]})");
    };
    const float first = 0.5F / static_cast<float>(size.width);
    const Image wrapped = after("float x = float(uint(gl_FragCoord.x) - 1u) + 1.5; color = texture(source, vec2(x, "
                                "gl_FragCoord.y) / vec2(textureSize(source, 0)));");
    EXPECT_NEAR(wrapped.at(0, 0).r, 1 - first, halfFloats) << "an unsigned number below zero is far to the right";

    shader("whole.frag", "color = texture(source, uv); modf(vec4(3.5), color);");
    EXPECT_PICTURE(
        run(R"({"targets": {"a": {"format": "rgba8"}, "b": {"format": "rgba8"}}, "steps": [{"shader": "uv.frag", "target": "a"},
        {"shader": "whole.frag", "target": "b"}, {"shader": "copy.frag"}]})"),
        white);

    renderer->addFile("far.vert", "#version 330 core\nin vec4 position; in vec2 texcoord;\n"
                                  "void main() { gl_Position = vec4(position.xy, 4.0 * floor(texcoord.x), 1.0); }");
    EXPECT_PICTURE(
        run(with(R"({"steps": [$1]})", {fillStep("1, 0, 0, 1", R"("vertex": "far.vert", "clear": [0, 0, 1, 1])")})),
        [&](Pixel p) { return p.x < size.width / 4 ? red : blue; });
}

TEST_P(Corners, AStencilThatIsOnlyTestedHasHistory) {
    add(with(R"({"targets": {"mask": {"format": "depth24_stencil8", "history": true}}, "steps": [$1]})",
             {fillStep("0, 1, 0, 1", R"("clear": [0, 0, 1, 1], "depth": "mask",
                   "stencil": {"test": "equal", "reference": 2, "fail": "increment", "pass": "increment"})")}));
    for (const vec4& expected : {blue, blue, green, blue}) EXPECT_PICTURE(frame(), expected);
}

TEST_P(Corners, AStencilMaskIsNotCalledUnused) {
    const std::string file =
        save(with(R"({"targets": {"mask": {"format": "depth24_stencil8"}}, "steps": [
        {"depth": "mask", "stencil": {"clear": 1}}, $1]})",
                  {fillStep("0, 1, 0, 1", R"("depth": "mask", "stencil": {"test": "equal", "reference": 1})")}));
    EXPECT_EQ(renderer->check(file), Diagnostics{});
}

TEST_P(Corners, CopyingDepthLeavesTheStencil) {
    const auto test = [](std::string_view target, std::string_view reference) {
        return fillStep("0, 1, 0, 1",
                        with(R"("depth": "$1", "stencil": {"test": "equal", "reference": $2})", {target, reference}));
    };
    const std::string start =
        R"({"targets": {"a": {"format": "depth24_stencil8"}, "b": {"format": "depth24_stencil8"}, "z": {"format": "depth24"}},
        "steps": [{"depth": {"target": "z", "clear": 0.5}}, )";
    const std::string mark = fillStep("1, 0, 0, 1", R"("depth": "a", "stencil": {"pass": "replace", "reference": 7})");
    EXPECT_PICTURE(run(start + mark + R"(, {"copy": "z", "target": "a"}, )" + test("a", "7") + "]}"), green);
    EXPECT_PICTURE(run(start + mark + R"(, {"copy": "z", "target": "b"}, )" + test("b", "0") + "]}"), green);
}

TEST_P(Corners, AMultisampledScenesStencilIsResolvedWithItsDepth) {
    view->settings().samples = 4;
    view->onDraw("scene", [&](const DrawContext&) {
        const GLint mark = 3;
        glClearBufferiv(GL_STENCIL, 0, &mark);
    });
    add(with(R"({"steps": [$1]})",
             {fillStep("0, 1, 0, 1",
                       R"("depth": "scene.depth", "stencil": {"test": "equal", "reference": 3, "pass": "zero"})")}));
    for (int round = 0; round < 2; ++round) EXPECT_PICTURE(frame(), green);
}

TEST_P(Corners, TheDefaultSourceIsThePartThatTheStepBeforeNames) {
    const std::string start =
        with(R"({"targets": {"t": {"layers": 2}}, "steps": [$1, $2, )",
             {fillStep("0, 1, 0, 1", R"("target": "t[1]")"), fillStep("1, 0, 0, 1", R"("target": "t[0]")")});
    EXPECT_PICTURE(
        run(start + R"({"shader": "copy.frag", "target": "t[1]", "clear": [0, 0, 1, 1]}, {"copy": "t[1]"}]})"), red);
    for (const std::string_view off : {"0", "time > 5"})
        EXPECT_PICTURE(run(start + fillStep("0, 0, 1, 1", with(R"("target": "t[1]", "if": "$1")", {off})) +
                           R"(, {"shader": "copy.frag"}]})"),
                       green)
            << off;
}

TEST_P(Corners, AViewWhoseStepIsOffLeavesAGlobalTargetToTheOthers) {
    RenderView& second = addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}});
    for (const std::string_view condition : {"on", "on && time >= 0"})
        for (const bool firstDraws : {true, false}) {
            const std::string file =
                save(with(R"({"params": {"on": {"type": "bool"}}, "targets": {"g": {"scope": "global", "size": [4, 4]}},
                "steps": [$1, {"copy": "g"}]})",
                          {fillStep("0, 1, 0, 1", with(R"("target": "g", "if": "$1")", {condition}))}));
            view->chain().assign({{.use = file, .params = {{"on", firstDraws}}}});
            second.chain().assign({{.use = file, .params = {{"on", !firstDraws}}}});
            EXPECT_EQ(frame().at(size.width - 1, 0), green) << condition << ", " << firstDraws;
        }
}

TEST_P(Corners, ALocalTargetThatIsDrawnWithAGlobalOneIsTheViewsOwn) {
    renderer->addFile("both.frag",
                      "#version 330 core\nuniform vec4 value; out vec4 a, b; void main() { a = b = value; }");
    const std::string file = save(
        R"({"params": {"value": {"type": "vec4"}}, "targets": {"g": {"scope": "global", "size": [4, 4]}, "l": {"size": [4, 4]}},
        "steps": [{"shader": "both.frag", "target": ["g", "l"]}, {"shader": "sum.frag", "inputs": {"a": "g", "b": "l"}}]})");
    view->chain().add(file).set("value", red);
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}, .chain = {{.use = file, .params = {{"value", green}}}}});
    EXPECT_PICTURE(frame(), [&](Pixel p) { return red + (p.x < size.width / 2 ? red : green); });
}

TEST_P(Corners, EveryLevelAndLayerOfAnImageIsConverted) {
    const vec4 grey{0.25, 0.25, 0.25, 1};
    shader("level.frag", "color = 2.0 * textureLod(image, uv, 1.0);", "uniform sampler2D image;");
    shader("layer.frag", "color = 2.0 * texture(image, vec3(uv, 1.0));", "uniform highp sampler2DArray image;");
    for (const std::string_view kind : {"level", "layer"}) {
        const std::string inner = save(with(
            R"({"space": "srgb", "images": {"image": {}}, "steps": [{"shader": "$1.frag", "inputs": {"image": "image"}}]})",
            {kind}));
        EXPECT_PICTURE(
            run(with(
                R"({"targets": {"t": {"$1s": 2}}, "steps": [$2, {"use": "$3", "inputs": {"source": "input", "image": "t"}}]})",
                {kind, fillStep("0.25, 0.25, 0.25, 1", R"("target": "t[1]")"), inner})),
            decoded(2.0F * encoded(grey)), 0.005F)
            << kind;
    }
}

TEST_P(Corners, AHostsMipmapsSurviveAConversionAndItsLayersAreRefused) {
    Texture stripes =
        host.texture({8, 8}, [](Pixel p) { return p.x % 2 == 0 ? white : vec4(0, 0, 0, 1); }, Space::Srgb);
    glBindTexture(GL_TEXTURE_2D, stripes.id);
    glGenerateMipmap(GL_TEXTURE_2D);
    stripes.levels = 4;
    renderer->setTexture("image", stripes);
    shader("level.frag", "color = textureLod(image, uv, 2.0);", "uniform sampler2D image;");
    EXPECT_PICTURE(
        run(R"({"images": {"image": {}}, "steps": [{"shader": "level.frag", "inputs": {"image": "image"}}]})"),
        vec4(0.5, 0.5, 0.5, 1));

    stripes.kind = TextureKind::Cube;
    renderer->setTexture("sky", stripes);
    shader("sky.frag", "color = texture(sky, vec3(1.0));", "uniform samplerCube sky;");
    EXPECT_REFUSED(add(R"({"images": {"sky": {}}, "steps": [{"shader": "sky.frag", "inputs": {"sky": "sky"}}]})"),
                   "'sky' cannot be converted");
}

TEST_P(Corners, AUseWritesEveryLayer) {
    const std::string inner = save(R"({"steps": [{"clear": [0, 1, 0, 1]}]})");
    EXPECT_PICTURE(
        run(with(R"({"targets": {"t": {"layers": 3}}, "steps": [{"use": "$1", "target": "t"}, {"copy": "t[2]"}]})",
                 {inner})),
        green);
}

TEST_P(Corners, AUseStretchesItsSourceWithTheGivenFilter) {
    const std::string inner = save(R"({"steps": [{"shader": "copy.frag"}]})");
    EXPECT_PICTURE(run(with(R"({"targets": {"t": {"size": [2, 1]}}, "steps": [{"shader": "uv.frag", "target": "t"},
        {"use": "$1", "inputs": {"source": {"filter": "nearest"}}}]})",
                            {inner})),
                   [&](Pixel p) { return vec4(p.x < size.width / 2 ? 0.25 : 0.75, 0.5, 0, 1); });
}

TEST_P(Corners, AUseThatIsOffLeavesTheScenesDepth) {
    view->onDraw("scene", painting({.color = red, .z = 0.5}));
    const std::string inner = save(R"({"steps": [{"depth": {"target": "scene.depth", "clear": 0.25}}]})");
    only(with(
        R"({"steps": [{"use": "$1", "if": "time > 5"}, {"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})",
        {inner}));
    EXPECT_NEAR(frame(0).at(0, 0).r, 0.75, halfFloats);
    EXPECT_NEAR(frame(6).at(0, 0).r, 0.25, halfFloats);
}

TEST_P(Corners, HistoryReachesThroughEveryRoundOfARepeat) {
    add(with(R"({"targets": {"a": {"history": true}, "b": {}, "c": {}, "d": {}, "e": {}}, "steps": [
        {"clear": [0, 0, 0, 0], "target": ["b", "c", "d", "e"]},
        {"repeat": 4, "steps": [{"copy": "d", "target": "e"}, {"copy": "c", "target": "d"}, {"copy": "b", "target": "c"}, {"copy": "a", "target": "b"}]},
        $1, {"copy": "e"}]})",
             {fillStep("0, 1, 0, 1", R"("target": "a")")}));
    EXPECT_PICTURE(frame(), nothing);
    EXPECT_PICTURE(frame(), green);
}

} // namespace
} // namespace lacquer::testing
