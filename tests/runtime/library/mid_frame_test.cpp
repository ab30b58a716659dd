// The host's code in the middle of a frame: it changes textures, renders other targets, and removes views.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class MidFrame : public Timeline {
protected:
    /// A target that only the host draws, and whose red is then what `shade` holds.
    RenderTarget& manualTarget(const std::string& name, Extent sizeOfTarget = {2, 2}) {
        RenderTarget& target = renderer->addTarget({.name = name, .size = sizeOfTarget});
        target.setAutomatic(false);
        target.addView().onDraw("scene", [this](const DrawContext&) { host.paint({{shade, 0, 0, 0}}); });
        return target;
    }

    DrawCallback rendering(RenderTarget& target) {
        return [this, &target](const DrawContext& at) {
            shade = 1.0F + at.frame;
            target.render();
            host.paint({nothing});
        };
    }

    static void fill(const Texture& texture, vec4 color) {
        glBindTexture(GL_TEXTURE_2D, texture.id);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, &color.x);
    }

    float shade = 0;
};
RUN_IN_EVERY_MODE(MidFrame);

TEST_P(MidFrame, EachOfManyViewsReadsWhatItsOwnCallbackRendered) {
    RenderTarget& mirror = manualTarget("mirror");
    const std::string path = save(
        R"({"images": {"mirror": {}}, "steps": [{"shader": "sum.frag", "inputs": {"a": "input", "b": "mirror"}}]})");
    view->setActive(false);
    resize({8, 1});
    for (int i = 0; i < 8; ++i) {
        RenderView& added = renderer->screen().addView({.viewport = {i / 8.0, 0, 1 / 8.0, 1}});
        added.onDraw("scene", [&, i](const DrawContext&) {
            shade = static_cast<float>(i);
            mirror.render();
        });
        added.chain().add(path);
    }
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.x, 0, 0, 0); });
}

TEST_P(MidFrame, ManyViewsKeepTheOrderOfTheirCallbacks) {
    view->setActive(false);
    const std::string path = save(R"({"steps": [{"callback": "after"}]})");
    std::string log;
    for (int i = 0; i < 8; ++i) {
        RenderView& added = renderer->screen().addView({.viewport = {i / 8.0, 0, 1 / 8.0, 1}});
        added.onDraw("scene", [&](const DrawContext&) { log += "s"; });
        added.onDraw("after", [&](const DrawContext&) { log += "a"; });
        added.chain().add(path);
    }
    resize({8, 1});
    frame();
    EXPECT_EQ(log, "sasasasasasasasa");
}

TEST_P(MidFrame, AnImageIsConvertedAfterTheSceneThatRendersIt) {
    view->onDraw("scene", rendering(manualTarget("monitor")));
    add(R"({"space": "srgb", "images": {"monitor": {}}, "targets": {"t": {"of": "monitor"}}, "steps": [
        {"copy": "monitor", "target": "t"}, {"shader": "sum.frag", "inputs": {"a": "input", "b": "t"}}]})");
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(MidFrame, AnImageIsConvertedAgainAfterACallback) {
    view->onDraw("update", rendering(manualTarget("monitor")));
    add(R"({"space": "srgb", "images": {"monitor": {}}, "targets": {"t": {}}, "steps": [
        {"copy": "monitor", "target": "t"}, {"callback": "update", "target": "t", "blend": "add"}, {"copy": "t"}, {"copy": "monitor", "channels": "r"}]})");
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(MidFrame, AListenerChangesATextureForItsOwnStepAndNoEarlierOne) {
    for (const char* space : {"linear", "srgb"}) {
        const Texture video = host.texture({1, 1}, [](Pixel) { return red; });
        renderer->setTexture("video", video);
        only(with(R"({"space": "$1", "images": {"video": {}}, "targets": {"old": {}, "new": {"scale": 0.5}}, "steps": [
            {"shader": "copy.frag", "inputs": {"source": {"from": "video", "filter": "nearest"}}, "target": "old"},
            {"shader": "gain.frag", "inputs": {"source": {"from": "video", "filter": "nearest"}}, "uniforms": {"gain": 0}, "target": "new"},
            {"shader": "sum.frag", "inputs": {"a": "old", "b": "new"}}]})",
                  {space}))
            .beforeStep("gain", [&](StepEvent& step) {
                fill(video, green);
                step.set("gain", 1);
            });
        EXPECT_PICTURE(frame(), vec4(1, 1, 0, 2), 0.01F) << space;
    }
}

TEST_P(MidFrame, AnExposedTextureCanBeHandedBack) {
    resize({64, 2});
    view->onDraw("scene", painting({.color = {1, 0, 0, 0}, .area = leftHalf}));
    shader("echo.frag", "color = texture(source, uv) + texture(last, 1.0 - uv);", "uniform sampler2D last;");
    add(R"({"images": {"last": {"color": [0, 0, 0, 0]}}, "steps": [{"shader": "echo.frag", "inputs": {"last": "last"}}]})");
    Use& kept =
        add(R"({"targets": {"t": {}}, "steps": [{"shader": "copy.frag", "target": "t"}, {"copy": "t"}]})").expose("t");
    for (const Reds& expected : {Reds{1, 0}, Reds{1, 1}, Reds{2, 1}, Reds{2, 2}}) {
        EXPECT_EQ(nextCorners(), expected);
        renderer->setTexture("last", kept.texture("t"));
    }
}

TEST_P(MidFrame, ANestedViewRunsAGlobalOnceStepThatItsCallerHasNotReached) {
    RenderTarget& monitor = manualTarget("monitor");
    const std::string path = save(with(R"({"params": {"k": {"type": "float", "default": 1}},
        "targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [$1, {"copy": "g", "blend": "add"}]})",
                                       {draws("k", R"("target": "g", "once": true)")}));
    view->onDraw("scene", [&](const DrawContext&) { monitor.render(); });
    Use& inner = monitor.view(0).chain().add(path);
    Use& outer = view->chain().add(path);
    for (const float k : {1.0F, 1.0F, 2.0F, 2.0F}) {
        inner.set("k", k);
        outer.set("k", k);
        EXPECT_EQ(next(), k);
        EXPECT_EQ(renderer->read(monitor.texture()).at(0, 0).r, k);
    }
}

TEST_P(MidFrame, GlobalHistoryGoesOnPastANestedViewWhoseStepIsOff) {
    RenderTarget& monitor = manualTarget("monitor");
    const std::string path = save(R"({"params": {"from": {"type": "float"}},
        "targets": {"g": {"scope": "global", "size": [1, 1], "history": true}}, "steps": [
        {"shader": "plus.frag", "inputs": {"source": "g"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "g", "if": "time >= from"},
        {"copy": "g", "blend": "add"}]})");
    monitor.view(0).chain().add(path).set("from", 99);
    view->onDraw("scene", [&](const DrawContext&) { monitor.render(); });
    view->chain().add(path);
    EXPECT_EQ(next(4), (Reds{1, 2, 3, 4}));
}

TEST_P(MidFrame, AGlobalTargetIsNeverHalfOfEachViewsPicture) {
    RenderTarget& monitor = manualTarget("monitor");
    const std::string path = save(R"({"targets": {"g": {"scope": "global", "size": [8, 4]}},
        "steps": [{"callback": "map", "target": "g", "depth": false}, {"copy": "g"}]})");
    monitor.view(0).onDraw("map", painting({{2, 0, 0, 1}}));
    monitor.view(0).chain().add(path);
    view->onDraw("map", [&](const DrawContext&) {
        monitor.render();
        host.paint({.color = red, .area = leftHalf});
    });
    view->chain().add(path);
    EXPECT_EQ(nextCorners(), (Reds{2, 2}));
}

TEST_P(MidFrame, ANestedTargetSeesItsCallersLastFrame) {
    RenderTarget& room = renderer->addTarget({.name = "room", .size = {2, 2}});
    RenderTarget& mirror = manualTarget("mirror");
    mirror.view(0).chain().add(save(R"({"images": {"room": {}}, "steps": [{"copy": "room"}]})"));
    room.addView({.viewport = {0, 0, 0.5, 1}}).onDraw("scene", [&](const DrawContext& at) {
        mirror.render();
        host.paint({{1 + at.frame, 0, 0, 1}});
    });
    for (const float expected : {0.0F, 1.0F, 2.0F}) {
        frame();
        EXPECT_EQ(renderer->read(mirror.texture()).at(0, 0).r, expected);
    }
}

TEST_P(MidFrame, HistoryThatIsResetTwiceInAFrameIsNeverValid) {
    RenderTarget& probe = manualTarget("probe");
    shader("valid.frag", "color = vec4(historyValid) + texture(source, uv);", "uniform bool historyValid;");
    probe.view(0).chain().add(save(R"({"targets": {"h": {"history": true}},
        "steps": [{"shader": "valid.frag", "inputs": {"source": "h"}, "target": "h"}, {"copy": "h"}]})"));
    view->onDraw("scene", [&](const DrawContext&) {
        for (int i = 0; i < 2; ++i) {
            probe.view(0).resetHistory();
            probe.render();
            EXPECT_PICTURE(renderer->read(probe.texture()), nothing);
        }
    });
    frame();
}

TEST_P(MidFrame, AViewThatAListenerTurnsOnItsOwnTargetSeesTheLastFrame) {
    RenderTarget& own = renderer->addTarget({.name = "own", .size = {4, 1}});
    own.addView({.viewport = {0, 0, 0.5, 1}}).onDraw("scene", [&](const DrawContext& at) {
        host.paint({{1 + at.frame, 0, 0, 1}});
    });
    RenderView& second = addView(own, {.viewport = {0.5, 0, 0.5, 1}});
    Use& echo = second.chain().add(
        save(R"({"images": {"own": {}}, "steps": [{"copy": {"from": "own", "filter": "bilinear"}}]})"));
    echo.setEnabled(false);
    frame();
    second.beforeView([&](RenderView&) { echo.setEnabled(true); });
    frame();
    EXPECT_EQ(renderer->read(own.texture()).at(2, 0).r, 1);
}

TEST_P(MidFrame, AViewThatIsRemovedLeavesTheOneBeneath) {
    RenderView* inset = &addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}}, {green});
    view->afterView([&](RenderView&) { renderer->screen().removeView(*inset); });
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(MidFrame, ListenersOfGroupsAndUsesRunAroundTheirSteps) {
    std::string log;
    view->onDraw("inner", [&](const DrawContext&) { log += "draw "; });
    const std::string inner = save(R"({"steps": [{"callback": "inner"}]})");
    Use& use = add(with(
        R"({"steps": [{"name": "group", "repeat": 2, "steps": [{"name": "use", "use": "$1", "inputs": {"source": "output"}}]}]})",
        {inner}));
    for (const std::string step : {"group", "use"}) {
        use.beforeStep(step, [&, step](StepEvent& event) { log += step + std::to_string(event.index()) + "( "; });
        use.afterStep(step, [&](StepEvent&) { log += ") "; });
    }
    frame();
    EXPECT_EQ(log, "group0( use0( draw ) ) group1( use1( draw ) ) ");
}

TEST_P(MidFrame, AListenerSetsAUniformInBothShaders) {
    renderer->addFile(
        "k.vert",
        "in vec4 position; out float passed; uniform float k; void main() { gl_Position = position; passed = k; }");
    shader("k.frag", "color = vec4(k, passed, 0, 1);", "in float passed; uniform float k;");
    add(R"({"steps": [{"shader": "k.frag", "vertex": "k.vert", "uniforms": {"k": 0.25}}]})")
        .beforeStep("k", [](StepEvent& step) { step.set("k", 0.75); });
    EXPECT_PICTURE(frame(), vec4(0.75, 0.75, 0, 1));
}

TEST_P(MidFrame, ARestartedClockReadsZeroInJustOneFrame) {
    Use& use = add(with(R"({"steps": [$1]})", {draws("time", R"("name": "clock")")}));
    int frames = 0;
    view->beforeView([&](RenderView&) {
        if (++frames == 3) use.restart();
    });
    EXPECT_EQ(next(5), (Reds{0, 1, 0, 1, 2}));
    use.setEnabled(false).restart();
    next();
    use.setEnabled(true);
    view->prepare();
    EXPECT_EQ(next(2), (Reds{0, 1}));
}

TEST_P(MidFrame, AnAutomaticTargetThatIsRenderedEarlySeesItsCallersLastFrame) {
    for (const double width : {1.0, 0.5}) {
        restart();
        RenderTarget& room = renderer->addTarget({.name = "room", .size = {2, 2}});
        RenderTarget& mirror = renderer->addTarget({.name = "mirror", .size = {2, 2}});
        addView(mirror, {.chain = {{save(R"({"images": {"room": {}}, "steps": [{"copy": "room"}]})")}}});
        room.addView({.viewport = {0, 0, width, 1}}).onDraw("scene", [&](const DrawContext& at) {
            host.paint({{1 + at.frame, 0, 0, 1}});
            if (at.frame == 2) mirror.render();
        });
        for (const float expected : {1.0F, 2.0F, 2.0F, 4.0F}) {
            frame();
            EXPECT_EQ(renderer->read(mirror.texture()).at(0, 0).r, expected) << width;
        }
    }
}

TEST_P(MidFrame, TheScreenIsNotRenderedFromACallbackWhileFramesDrawIt) {
    renderer->addTarget({.size = {2, 2}}).addView().onDraw("scene", [&](const DrawContext&) {
        renderer->screen().render();
    });
    EXPECT_REFUSED(frame(), "setAutomatic(false)");
}

TEST_P(MidFrame, ANestedViewDrawsAGlobalWhoseLastWriterItsCallerHasNotReached) {
    RenderTarget& monitor = renderer->addTarget({.name = "monitor", .size = {2, 2}});
    monitor.setAutomatic(false);
    const std::string path = save(with(R"({"params": {"k": {"type": "float"}, "late": {"type": "bool"}},
        "targets": {"g": {"scope": "global", "size": [1, 1]}}, "steps": [
        $1, {"callback": "look"}, $2, {"copy": "g", "blend": "add"}]})",
                                       {draws("k", R"("target": "g")"), draws("9", R"("target": "g", "if": "late")")}));
    RenderView& inner = addView(monitor, {}, {nothing});
    inner.onDraw("look", painting({nothing}));
    inner.chain().add(path).set("k", 2);
    view->onDraw("scene", painting({nothing}));
    view->onDraw("look", [&](const DrawContext&) { monitor.render(); });
    view->chain().add(path).set("k", 1);
    EXPECT_EQ(next(2), (Reds{2, 2}));
}

TEST_P(MidFrame, WhatIsMadeOfAGlobalFollowsANestedViewThatDrawsIt) {
    const std::string global = R"({"targets": {"g": {"scope": "global", "size": [2, 2], "layers": 2}}, "steps": [$1]})";
    shader("layer.frag", "color = texture(layers, vec3(uv, 1));", "uniform sampler2DArray layers;");
    const std::string read = R"({"shader": "layer.frag", "inputs": {"layers": "g"}, "blend": "add"})";
    RenderTarget& monitor = manualTarget("monitor");
    monitor.view(0).chain().add(save(with(global, {draws("time + 1", R"("target": "g")")})));
    view->onDraw("scene", painting({nothing}));
    view->onDraw("look", [&](const DrawContext&) { monitor.render(); });
    add(with(global, {read + R"(, {"callback": "look"}, )" + read}));
    EXPECT_EQ(next(3), (Reds{0 + 1, 1 + 2, 2 + 3}));
}

TEST_P(MidFrame, AnExposedGlobalShowsWhatANestedViewDrewBeforeItsUse) {
    const std::string global = R"({"targets": {"g": {"scope": "global", "size": [2, 2]}}, "steps": [$1]})";
    RenderTarget& monitor = manualTarget("monitor");
    monitor.view(0).chain().add(save(with(global, {draws("time + 1", R"("target": "g")")})));
    view->onDraw("scene", [&](const DrawContext&) { monitor.render(); });
    const Use& reader = add(with(global, {R"({"copy": "g", "blend": "add"})"})).expose("g");
    for (const float expected : {1.0F, 2.0F}) {
        next();
        EXPECT_EQ(renderer->read(reader.texture("g")).at(0, 0).r, expected);
    }
}

TEST_P(MidFrame, AListenerRendersTheGlobalThatItsStepSamplesWhole) {
    const std::string global = R"({"targets": {"g": {"scope": "global", "size": [2, 2], "layers": 2}}, "steps": [$1]})";
    shader("layer.frag", "color = texture(layers, vec3(uv, 1));", "uniform sampler2DArray layers;");
    RenderTarget& monitor = manualTarget("monitor");
    monitor.view(0).chain().add(save(with(global, {draws("time + 1", R"("target": "g")")})));
    add(with(global, {R"({"shader": "layer.frag", "inputs": {"layers": "g"}})"})).beforeStep("layer", [&](StepEvent&) {
        monitor.render();
    });
    EXPECT_EQ(next(3), (Reds{1, 2, 3}));
}

TEST_P(MidFrame, ANestedViewThatIsOnlyThenSwitchedOnSeesItsCallersLastFrame) {
    RenderTarget& room = renderer->addTarget({.name = "room", .size = {2, 2}});
    RenderTarget& portal = manualTarget("portal");
    portal.view(0).chain().add(save(R"({"images": {"room": {}}, "steps": [{"copy": "room"}]})"));
    portal.view(0).setActive(false);
    room.addView().onDraw("scene", [&](const DrawContext& at) {
        portal.view(0).setActive(true);
        portal.render();
        portal.view(0).setActive(false);
        host.paint({{1 + at.frame, 0, 0, 1}});
    });
    add(R"({"images": {"portal": {}}, "steps": [{"copy": "portal"}]})");
    EXPECT_EQ(next(4), (Reds{0, 1, 2, 3}));
}

TEST_P(MidFrame, BoundsThatACallbackSetsShowFromTheNextFrame) {
    shader("radius.frag", "color = vec4(sceneBounds.w, 0, 0, 0);", "uniform vec4 sceneBounds;");
    view->onDraw("grow", [](const DrawContext& at) { at.view.setSceneBounds({}, 1.0F + at.frame); });
    add(R"({"targets": {"a": {}, "b": {}}, "steps": [{"shader": "radius.frag", "target": "a"}, {"callback": "grow", "target": "b"},
        {"shader": "sum.frag", "inputs": {"a": "a", "b": "b"}}]})");
    EXPECT_EQ(next(3), (Reds{0, 1, 2}));
}

} // namespace
} // namespace lacquer::testing
