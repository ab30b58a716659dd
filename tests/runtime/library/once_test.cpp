// The manual's "Steps that run once": what makes such a step run again, and what its target holds meanwhile.

#include "timeline.hpp"

#include <stdexcept>

namespace lacquer::testing {
namespace {

using Once = Timeline;
RUN_IN_EVERY_MODE(Once);

TEST_P(Once, DoesNotRunAgainWhenItsRepeatFollowsTime) {
    add(R"({"space": "srgb", "images": {"tenth": {"color": [0.1, 0, 0, 1]}}, "targets": {"kept": {}}, "steps": [
        {"copy": "tenth", "target": "kept", "blend": "add", "repeat": "1 + time", "once": true}, {"copy": "kept"}]})");
    for (const double time : {0, 1, 2, 3}) EXPECT_PICTURE(frame(time), decoded({0.1, 0, 0, 1})) << time;
}

TEST_P(Once, HasItsLevelsFilledByALaterStep) {
    shader("last.frag", "color = textureLod(source, uv, 2.0);");
    add(with(R"({"targets": {"t": {"levels": 3}}, "steps": [$1, {"mipmaps": "t"}, {"shader": "last.frag"}]})",
             {fillStep(R"("time", 1, 0, 1)", R"("target": "t", "once": true)")}));
    for (const double time : {0.25, 1.0, 2.0}) EXPECT_PICTURE(frame(time), vec4(0.25, 1, 0, 1)) << time;
}

TEST_P(Once, FollowsAnEditToWhichOutputOfAStepItReads) {
    shader("two.frag", "color = vec4(1, 0, 0, 1); second = vec4(0, 1, 0, 1);", "layout(location = 1) out vec4 second;");
    const std::string json = R"({"targets": {"red": {}, "green": {}, "kept": {}}, "steps": [
        {"shader": "two.frag", "target": ["red", "green"]}, {"copy": "$1", "target": "kept", "once": true}, {"copy": "kept"}]})";
    const std::string path = save(with(json, {"red"}));
    view->chain().add(path);
    EXPECT_PICTURE(frame(), red);
    renderer->addFile(path, with(json, {"green"}));
    renderer->reload();
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Once, FollowsAnEditToItsImageItsSpaceOrItsChannels) {
    const vec4 stored{0.2, 0.4, 0.6, 1};
    Image picture = Image::blank({1, 1}, Format::Rgba8, Space::Srgb);
    picture.set(0, 0, stored);
    renderer->addFile("in.png", encodeImage(picture, "in.png"));
    const std::string json = R"({"space": "$1", "images": {"picture": {"file": "in.png"$2}}, "targets": {"kept": {}},
        "steps": [{"copy": "picture", "target": "kept", "once": true$3}, {"copy": "kept"}]})";
    const std::vector<std::pair<std::string, vec4>> edits{
        {with(json, {"linear", R"(, "space": "data")", ""}), stored},
        // Left as it was drawn, the picture would now be decoded twice.
        {with(json, {"srgb", "", ""}), decoded(stored)},
        {with(json, {"linear", "", R"(, "channels": "ra")"}), decoded(stored) * vec4(1, 0, 0, 1)},
    };
    for (const auto& [edited, expected] : edits) {
        const std::string path = save(with(json, {"linear", "", ""}));
        view->chain().assign({{path}});
        EXPECT_PICTURE(frame(), decoded(stored));
        renderer->addFile(path, edited);
        renderer->reload();
        EXPECT_PICTURE(frame(), expected) << edited;
    }
}

TEST_P(Once, MayWriteSceneDepthBesideAnotherStep) {
    const std::string depth = R"("depth": {"target": "scene.depth", "test": "always", "write": true})";
    EXPECT_NO_THROW(add(
        with(R"({"targets": {"t": {}}, "steps": [$1, $2]})", {fillStep("1, 0, 0, 1", R"("target": "t", )" + depth),
                                                              fillStep("0, 1, 0, 1", R"("once": true, )" + depth)})));
}

TEST_P(Once, HoldsWhatItDrewWhileItsGroupIsOff) {
    add(with(R"({"targets": {"t": {}}, "steps": [{"if": "time % 2 >= 1", "steps": [$1]}, {"copy": "t"}]})",
             {fillStep(R"("time", 0, 0, 1)", R"("target": "t", "once": true)")}));
    EXPECT_PICTURE(frame(0), nothing);
    for (const double time : {1, 2, 3}) EXPECT_PICTURE(frame(time), red) << time;
}

TEST_P(Once, OnOneLayerOfAChainTargetIsNotRunAgainByAnEarlierCompositor) {
    const std::string targets = R"("targets": {"t": {"scope": "chain", "layers": 2}})";
    Use& earlier = add(with(R"({"params": {"on": {"type": "bool"}}, $1, "steps": [$2]})",
                            {targets, draws("5", R"("target": "t[1]", "if": "on")")}));
    add(with(R"({$1, "steps": [$2, {"copy": "t[0]"}]})",
             {targets, draws("time + 1", R"("target": "t[0]", "once": true)")}));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    earlier.set("on", true);
    EXPECT_EQ(next(2), (Reds{1, 1}));
}

TEST_P(Once, ThatIsCutShortBetweenItsLayersRunsAgainWhole) {
    view->onDraw("layer", [&](const DrawContext& at) { host.paint({{at.timeSeconds, 0, 0, 1}}); });
    Use& use = add(with(R"({"params": {"k": {"type": "float"}}, "targets": {"a": {}, "t": {"layers": 2}}, "steps": [
        $1, {"callback": "layer", "inputs": {"a": "a"}, "target": "t", "once": true}, {"copy": "t[1]"}]})",
                        {draws("k", R"("target": "a", "once": true, "if": "time != 1")")}));
    int layers = 0;
    use.beforeStep("layer", [&](StepEvent&) {
        if (++layers == 6) throw std::runtime_error("the host failed");
    });
    EXPECT_EQ(next(), 0);
    use.set("k", 1);
    EXPECT_EQ(next(), 1);
    EXPECT_THROW(next(), std::runtime_error); // The first step has run at last, so the second follows it.
    EXPECT_EQ(next(2), (Reds{3, 3}));
}

TEST_P(Once, IsNotRunAgainByAStepThatAFailedFrameNeverReached) {
    view->onDraw("scene", [](const DrawContext& at) {
        if (at.timeSeconds == 1) throw std::runtime_error("the host failed");
    });
    Use& use = add(with(R"({"params": {"k": {"type": "float"}}, "targets": {"a": {}, "b": {}}, "steps": [$1,
        {"shader": "plus.frag", "inputs": {"source": "a"}, "uniforms": {"value": ["time", 0, 0, 0]}, "target": "b", "once": true},
        {"copy": "b", "blend": "add"}]})",
                        {draws("k", R"("target": "a", "once": true)")}));
    EXPECT_EQ(next(), 0);
    use.set("k", 1);
    EXPECT_THROW(next(), std::runtime_error);
    use.set("k", 0);
    EXPECT_EQ(next(2), (Reds{0, 0}));
}

TEST_P(Once, FollowsAFileThatOnlyAnotherValueOfAConstantIncludes) {
    renderer->addFile("other.glsl", "#include \"value.glsl\"");
    renderer->addFile("value.glsl", "const float value = 1.0;");
    shader("chosen.frag", "color = vec4(value);",
           "\n#if OTHER\n#include \"other.glsl\"\n#else\nconst float value = 0.0;\n#endif\n");
    const std::string inner =
        save(R"({"params": {"OTHER": {"type": "int", "constant": true}}, "steps": [{"shader": "chosen.frag"}]})");
    add(with(R"({"targets": {"a": {}, "b": {}}, "steps": [{"use": "$1", "params": {"OTHER": 1}, "target": "a"},
        {"copy": "a", "target": "b", "once": true}, {"copy": "b"}]})",
             {inner}));
    EXPECT_EQ(next(), 1);
    edit("value.glsl", "const float value = 2.0;");
    EXPECT_EQ(next(), 2);
}

TEST_P(Once, FollowsAnAnimatedDefaultInAChainAndInAUse) {
    const std::string path = save(with(R"({"params": {"k": {"type": "float", "default": {"keys": [[0, 1], [3, 4]]}}},
        "targets": {"t": {}}, "steps": [$1, {"copy": "t"}]})",
                                       {draws("k", R"("target": "t", "once": true)")}));
    view->chain().add(path);
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
    start(with(R"({"steps": [{"use": "$1"}]})", {path}));
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(Once, IntoColourIsNotRunAgainByReversedDepth) {
    add(with(R"({"targets": {"t": {"history": true}}, "steps": [$1, $2]})",
             {draws("10", R"("target": "t", "once": true)"), countsIn("t")}));
    EXPECT_EQ(next(2), (Reds{11, 12}));
    view->camera().reversedDepth = true;
    EXPECT_EQ(next(2), (Reds{13, 14}));
}

TEST_P(Once, InARoundIsNotRunAgainByAStepThatOnlyReads) {
    shader("layer.frag", "color = texture(layers, vec3(uv, 0));", "uniform sampler2DArray layers;");
    Use& use = add(with(R"({"params": {"reads": {"type": "bool"}}, "targets": {"t": {"layers": 3}}, "steps": [
        {"repeat": 2, "steps": [$1, {"shader": "layer.frag", "inputs": {"layers": "t"}, "if": "reads"}]}, {"copy": "t[1]"}]})",
                        {draws("time + 1", R"("target": "t[index]", "once": true)")}));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    use.set("reads", true);
    EXPECT_EQ(next(2), (Reds{1, 1}));
}

TEST_P(Once, IsNotRunAgainByAHostTextureThatHasAWiredImagesName) {
    const std::string inner = save(R"({"images": {"picture": {}}, "steps": [{"copy": "picture"}]})");
    add(with(R"({"targets": {"a": {}, "t": {}}, "steps": [{"clear": [1, 0, 0, 1], "target": "a"},
        {"use": "$1", "inputs": {"picture": "a"}, "target": "a"},
        {"shader": "plus.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "t", "once": true}, {"copy": "t"}]})",
             {inner}));
    EXPECT_EQ(next(2), (Reds{1, 1}));
    renderer->setTexture("picture", host.texture({1, 1}, ramp));
    EXPECT_EQ(next(), 1);
}

TEST_P(Once, ThatIsCutShortKeepsNothingInAnySpace) {
    view->onDraw("scene", [&](const DrawContext& at) {
        if (at.timeSeconds == 1) throw std::runtime_error("the host failed");
        host.paint({red});
    });
    for (const char* space : {"linear", "srgb"}) {
        start(with(R"({"space": "$1", "targets": {"t": {}}, "steps": [
            {"callback": "scene", "target": "t", "once": true, "if": "time < 2"}, {"copy": "t"}]})",
                   {space}));
        EXPECT_EQ(next(), 1);
        view->resetHistory();
        EXPECT_THROW(next(), std::runtime_error);
        EXPECT_EQ(next(), 0) << space;
    }
}

} // namespace
} // namespace lacquer::testing
