// Textures that pass between the host and a chain while a frame is being drawn.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class NamedTextures : public Timeline {
protected:
    Texture plain(float value, Space space = Space::Linear) {
        return host.texture({1, 1}, [=](Pixel) { return vec4(value, 0, 0, 1); }, space);
    }

    float redOf(const Texture& texture) { return texture.id == 0 ? 0 : renderer->read(texture).at(0, 0).r; }

    static GLint wrapOf(const Texture& texture) {
        GLint wrap = 0;
        glBindTexture(GL_TEXTURE_2D, texture.id);
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
        return wrap;
    }

    int count = 0;
};
RUN_IN_EVERY_MODE(NamedTextures);

TEST_P(NamedTextures, AListenerMayNameAnotherTexture) {
    const std::array buffers{plain(1), plain(2)};
    renderer->setTexture("video", buffers[0]);
    start(R"({"images": {"video": {}}, "steps": [{"name": "show", "copy": "video"}]})")
        .beforeStep("show", [&](StepEvent&) { renderer->setTexture("video", buffers[++count % 2]); });
    EXPECT_EQ(next(4), (Reds{2, 1, 2, 1}));
}

TEST_P(NamedTextures, OneThatIsWiredIntoAUseIsConvertedAfterItsListener) {
    const std::array buffers{plain(0, Space::Srgb), plain(1, Space::Srgb)};
    renderer->setTexture("video", buffers[0]);
    const std::string inner = save(R"({"images": {"picture": {}}, "steps": [{"name": "show", "copy": "picture"}]})");
    start(with(R"({"images": {"video": {}}, "steps": [{"use": "$1", "inputs": {"picture": "video"}}]})", {inner}))
        .beforeStep("show", [&](StepEvent&) { renderer->setTexture("video", buffers[++count % 2]); });
    EXPECT_EQ(next(4), (Reds{1, 0, 1, 0}));
}

TEST_P(NamedTextures, OneThatIsWiredIntoAUseAsDataHasTheOuterSpace) {
    renderer->setTexture("video", plain(0.5, Space::Srgb));
    const std::string inner = save(R"({"images": {"picture": {"space": "data"}}, "steps": [{"copy": "picture"}]})");
    add(with(R"({"images": {"video": {}}, "steps": [{"use": "$1", "inputs": {"picture": "video"}}]})", {inner}));
    EXPECT_NEAR(frame().at(0, 0).r, decoded(vec4(0.5)).r, halfFloats);
}

TEST_P(NamedTextures, AListenerOfAStepThatIsNotNeededDoesNotFail) {
    renderer->setTexture("video", plain(1));
    Use& use = start(R"({"params": {"on": {"type": "bool"}}, "images": {"video": {}}, "targets": {"t": {}}, "steps": [
        {"shader": "gain.frag", "inputs": {"source": "video"}, "uniforms": {"gain": 1}, "target": "t"},
        {"clear": [2, 0, 0, 1]}, {"copy": "t", "if": "on"}]})");
    use.beforeStep("gain", [](StepEvent& step) { step.set("gain", 5); });
    EXPECT_EQ(next(), 2);
    use.set("on", true);
    EXPECT_EQ(next(), 5);
}

TEST_P(NamedTextures, EachInputOfACallbackHasItsOwnWrapMode) {
    const Texture video = plain(1);
    glBindTexture(GL_TEXTURE_2D, video.id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    renderer->setTexture("video", video);
    std::vector<GLint> seen;
    view->onDraw("look", [&](const DrawContext& at) {
        for (const char* input : {"a", "b", "c", "d"}) seen.push_back(wrapOf(at.input(input)));
    });
    run(R"({"images": {"video": {}}, "targets": {"x": {}, "y": {}}, "steps": [
        {"shader": "uv.frag", "target": "x"}, {"copy": "x", "target": "y"},
        {"callback": "look", "inputs": {"a": {"from": "x", "wrap": "repeat"}, "b": "y", "c": "x", "d": "video"}}]})");
    EXPECT_EQ(seen, (std::vector<GLint>{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE}));
    EXPECT_EQ(wrapOf(video), GL_MIRRORED_REPEAT);
}

TEST_P(NamedTextures, ALaterCallbackFindsAnExposedTargetOfAnyKindDone) {
    Use* use = nullptr;
    view->onDraw("hud", [&](const DrawContext&) { host.paint({{redOf(use->texture("t")), 0, 0, 1}}); });
    for (const char* keys : {R"("samples": 4)", R"("levels": 2)", R"("history": true)"}) {
        use = &start(with(R"({"targets": {"t": {$1}}, "steps": [$2, {"callback": "hud"}]})",
                          {keys, draws("time + 1", R"("target": "t")")}));
        use->expose("t");
        EXPECT_EQ(next(3), (Reds{1, 2, 3})) << keys;
    }
}

TEST_P(NamedTextures, TheSceneReadsTheLastFrameOfATargetThatItIsDrawnInto) {
    Use& use = start(R"({"steps": [{"copy": "input"}]})").expose("output");
    view->onDraw("scene", [&](const DrawContext&) { host.paint({{redOf(use.texture("output")) + 1, 0, 0, 1}}); });
    EXPECT_EQ(next(4), (Reds{1, 2, 3, 4}));
}

TEST_P(NamedTextures, AGlobalThatANestedViewHasJustDrawnIsReadAsItIsNow) {
    const std::string global = R"({"targets": {"g": {"scope": "global", "size": [2, 2]}}, "steps": [$1]})";
    const std::string reader = save(with(global, {R"({"copy": "g", "blend": "add"})"}));
    const std::string writer = save(with(global, {draws("time + 1", R"("target": "g")")}));
    RenderTarget& monitor = renderer->addTarget({.name = "monitor", .size = {2, 2}});
    monitor.setAutomatic(false);
    addView(monitor, {.chain = {{reader}, {writer}}});
    view->onDraw("scene", [&](const DrawContext&) { monitor.render(); });
    view->chain().assign({{reader}, {writer}});
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(NamedTextures, OneThatIsWiredIntoAUseGetsItsMipmapsAfterItsListener) {
    const auto flat = [&](float value) { return host.texture({2, 2}, [=](Pixel) { return vec4(value, 0, 0, 1); }); };
    const std::array buffers{flat(1), flat(2)};
    renderer->setTexture("video", buffers[0]);
    const std::string inner = save(R"({"images": {"picture": {}}, "steps": [{"name": "show", "copy": "picture"}]})");
    start(with(R"({"images": {"video": {"mipmaps": true}}, "steps": [{"use": "$1", "inputs": {"picture": "video"}}]})",
               {inner}))
        .beforeStep("show", [&](StepEvent&) { renderer->setTexture("video", buffers[++count % 2]); });
    EXPECT_EQ(next(4), (Reds{2, 1, 2, 1}));
}

TEST_P(NamedTextures, OneThatIsTheSourceOfAUseIsTakenAsTheUseBegins) {
    const std::array buffers{plain(1), plain(2)};
    renderer->setTexture("video", buffers[0]);
    const std::string inner = save(R"({"targets": {"input": {"size": "source", "format": "rgba32f"}},
        "steps": [{"name": "show", "copy": "input"}]})");
    start(with(R"({"images": {"video": {}}, "steps": [{"use": "$1", "inputs": {"source": "video"}}]})", {inner}))
        .beforeStep("show", [&](StepEvent&) { renderer->setTexture("video", buffers[++count % 2]); });
    EXPECT_EQ(next(4), (Reds{1, 2, 1, 2}));
}

TEST_P(NamedTextures, ACallbackInAGroupOrAUseFindsAnExposedTargetDone) {
    Use* use = nullptr;
    view->onDraw("hud", [&](const DrawContext&) { host.paint({{redOf(use->texture("t")), 0, 0, 1}}); });
    const std::string targets = R"("targets": {"t": {"samples": 4, "scope": "chain"}})";
    const std::string steps = with(R"("steps": [$1, {"callback": "hud"}])", {draws("time + 1", R"("target": "t")")});
    for (const std::string& step : {steps, with(R"("use": "$1")", {save("{" + targets + ", " + steps + "}")})}) {
        use = &start(with(R"({$1, "steps": [{$2}]})", {targets, step})).expose("t");
        EXPECT_EQ(next(3), (Reds{1, 2, 3})) << step;
    }
}

TEST_P(NamedTextures, AListenerAfterAStepFindsWhatThatExposes) {
    for (const char* keys : {"", R"("history": true)", R"("samples": 4)", R"("scope": "global", "size": [2, 2])"}) {
        Use& use =
            start(with(R"({"targets": {"t": {$1}}, "steps": [$2, $3]})",
                       {keys, draws("time + 1", R"("name": "draw", "target": "t")"), draws("0", R"("name": "show")")}));
        float seen = 0;
        use.expose("t").afterStep("draw", [&](StepEvent&) { seen = redOf(use.texture("t")); });
        use.beforeStep("show", [&](StepEvent& step) { step.set("value", vec4(seen, 0, 0, 0)); });
        EXPECT_EQ(next(3), (Reds{1, 2, 3})) << keys;
    }
}

TEST_P(NamedTextures, AListenerBeforeAnExposedTargetIsDrawnFindsTheLastFrames) {
    Use& use = add(with(R"({"targets": {"a": {}, "meter": {"size": [1, 1]}}, "steps": [$1, $2, {"copy": "a"}]})",
                        {draws("0", R"("name": "early", "target": "a")"), draws("time + 1", R"("target": "meter")")}));
    use.expose("meter").beforeStep(
        "early", [&](StepEvent& step) { step.set("value", vec4(redOf(use.texture("meter")), 0, 0, 0)); });
    EXPECT_EQ(next(4), (Reds{0, 1, 2, 3}));
}

TEST_P(NamedTextures, TwoInputsOfOneTextureHaveTheirOwnWrapModes) {
    renderer->setTexture("video", plain(1));
    std::vector<GLint> seen;
    view->onDraw("look", [&](const DrawContext& at) {
        for (const char* input : {"a", "b", "c", "d"}) seen.push_back(wrapOf(at.input(input)));
    });
    const std::string path = save(R"({"images": {"p": {}, "q": {}}, "targets": {"t": {"levels": 2}}, "steps": [
        {"copy": "input", "target": "t"}, {"mipmaps": "t"},
        {"callback": "look", "inputs": {"a": {"from": "p", "wrap": "repeat"}, "b": "q", "c": {"from": "t", "wrap": "repeat"}, "d": "t"}}]})");
    view->chain().add({.use = path, .params = {{"p", "video"}, {"q", "video"}}});
    frame();
    EXPECT_EQ(seen, (std::vector<GLint>{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_REPEAT, GL_CLAMP_TO_EDGE}));
}

TEST_P(NamedTextures, AnExposedChainTargetHoldsDataIfItsFirstCompositorSaysSo) {
    add(R"({"targets": {"c": {"scope": "chain", "space": "data"}}, "steps": [{"clear": [0.25, 0, 0, 1], "target": "c"}]})");
    const Use& second =
        add(R"({"space": "srgb", "targets": {"c": {"scope": "chain"}}, "steps": [{"copy": "c"}]})").expose("c");
    frame();
    EXPECT_EQ(second.texture("c").space, Space::Data);
}

} // namespace
} // namespace lacquer::testing
