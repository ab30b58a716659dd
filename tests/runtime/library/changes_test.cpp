// What is kept between frames, when params, files, views and targets change around it.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Changes = Rig;
RUN_IN_EVERY_MODE(Changes);

const std::string countingStep =
    R"({"shader": "plus.frag", "inputs": {"source": "h"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "h"})";

TEST_P(Changes, AThrowDoesNotPoisonAKeptResult) {
    renderer->setTexture("black", host.texture(size, [](Pixel) { return nothing; }));
    bool fail = false;
    view->onDraw("late", [&](const DrawContext&) {
        if (fail) throw std::runtime_error("late");
    });
    for (const std::string_view once : {"false", "true"}) {
        Use& use = only(with(R"({"params": {"value": {"type": "vec4"}}, "targets": {"t": {"size": [1, 1]}}, "steps": [
            {"shader": "fill.frag", "target": "t", "once": $1}, {"shader": "sum.frag", "inputs": {"a": "t", "b": "black"}}, {"callback": "late"}],
            "images": {"black": {}}})",
                             {once}));
        use.set("value", red);
        EXPECT_PICTURE(frame(), red);
        use.set("value", green);
        fail = true;
        EXPECT_ANY_THROW(frame());
        fail = false;
        use.set("value", red);
        EXPECT_PICTURE(frame(), red) << "once " << once;
    }
}

TEST_P(Changes, OnceFollowsParamsThatShapeThePlan) {
    const std::string inner = save(R"({"steps": [{"shader": "copy.frag", "once": true}]})");
    const std::string constant =
        save(R"({"params": {"K": {"type": "int", "constant": true}}, "steps": [{"shader": "k.frag"}]})");
    shader("k.frag", "color = K == 1 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);");
    const std::string first = fillStep("1, 0, 0, 1", R"("target": "t[0]")") + ", ";
    const std::string last = R"(, {"copy": "t[0]", "once": true})";
    for (const std::string& steps :
         {first + fillStep("0, 1, 0, 1", R"("target": "t[0]", "if": "p")") + last,
          first + fillStep("0, 1, 0, 1", R"("target": "t[0]", "repeat": "p")") + last,
          first + fillStep("0, 1, 0, 1", R"("target": "t[1]")") + R"(, {"copy": "t[p]", "once": true})",
          fillStep("\"1 - p\", \"p\", 0, 1", R"("target": "t[0]")") + R"(, {"use": ")" + inner + "\"}",
          R"({"use": ")" + constant + R"(", "params": {"K": "p"}, "target": "t[0]"})" + last}) {
        Use& use = only(
            with(R"({"params": {"p": {"type": "int"}}, "targets": {"t": {"layers": 2}}, "steps": [$1]})", {steps}));
        EXPECT_PICTURE(frame(), red) << steps;
        use.set("p", 1);
        EXPECT_PICTURE(frame(), green) << steps;
    }
}

TEST_P(Changes, OnceBelongsToItsTechnique) {
    add(with(R"({"techniques": [{"quality": "low", "steps": [$1]}, {"quality": "high", "steps": [$2]}]})",
             {fillStep("1, 0, 0, 1", R"("once": true)"), fillStep("0, 1, 0, 1", R"("once": true)")}));
    view->settings().quality = "low";
    EXPECT_PICTURE(frame(), red);
    view->settings().quality = "high";
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Changes, AGlobalOnceIsReloaded) {
    shader("lut.frag", "color = vec4(1, 0, 0, 1);");
    add(R"({"targets": {"g": {"scope": "global", "size": [2, 2]}}, "steps": [{"shader": "lut.frag", "target": "g", "once": true}, {"copy": "g"}]})");
    EXPECT_PICTURE(frame(), red);
    shader("lut.frag", "color = vec4(0, 1, 0, 1);");
    EXPECT_TRUE(renderer->reload().changed);
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Changes, AGlobalOnceSeedsHistory) {
    for (const std::string_view scope : {"local", "global"}) {
        only(with(
            R"({"targets": {"h": {"scope": "$1", "size": [2, 2], "history": true}}, "steps": [$2, $3, {"copy": "h"}]})",
            {scope, fillStep("10, 0, 0, 1", R"("target": "h", "once": true)"), countingStep}));
        for (const int expected : {11, 12, 13}) EXPECT_NEAR(frame().at(0, 0).r, expected, 1e-3) << scope;
    }
}

TEST_P(Changes, AGlobalWhoseStepIsOffReadsAsItStarted) {
    for (const std::string_view condition : {"on && time >= 0", "on"}) {
        Use& use = only(with(
            R"({"params": {"on": {"type": "bool", "default": true}}, "targets": {"g": {"scope": "global", "size": [2, 2]}},
            "steps": [$1, {"copy": "g"}]})",
            {fillStep("0, 1, 0, 1", with(R"("target": "g", "if": "$1")", {condition}))}));
        EXPECT_PICTURE(frame(), green);
        use.set("on", false);
        EXPECT_PICTURE(frame(), nothing) << condition;
    }
}

TEST_P(Changes, TheFirstViewDrawsAGlobalForAll) {
    RenderView& second = addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}});
    for (const std::string& steps :
         {R"({"shader": "fill.frag", "target": "g"}, )" + fillStep("0, 0, 1, 1", R"("target": "g", "if": "time > 5")"),
          std::string(R"({"shader": "fill.frag", "target": "g", "once": true})")}) {
        const std::string file =
            save(with(R"({"params": {"value": {"type": "vec4"}}, "targets": {"g": {"scope": "global", "size": [2, 2]}},
            "steps": [$1, {"copy": "g"}]})",
                      {steps}));
        view->chain().assign({{.use = file, .params = {{"value", red}}}});
        second.chain().assign({{.use = file, .params = {{"value", green}}}});
        EXPECT_PICTURE(frame(), red) << steps;
    }
}

TEST_P(Changes, GlobalHistoryStepsOnceWithANestedRender) {
    const std::string file = save(with(R"({"targets": {"h": {"scope": "global", "size": [2, 2], "history": true}},
        "steps": [$1, {"callback": "mirror"}, {"copy": "h", "blend": "add"}]})",
                                       {countingStep}));
    RenderTarget& mirror = renderer->addTarget({.size = {2, 2}});
    mirror.setAutomatic(false);
    RenderView& inner = addView(mirror, {});
    inner.onDraw("mirror", [](const DrawContext&) {});
    inner.chain().add(file);
    view->onDraw("scene", painting({nothing}));
    view->onDraw("mirror", [&](const DrawContext&) { mirror.render(); });
    view->chain().add(file);
    for (const int expected : {1, 2, 3}) EXPECT_EQ(frame().at(0, 0).r, expected);
}

TEST_P(Changes, AStepThatIsOffHasNoSubscriptError) {
    add(with(
        R"json({"params": {"n": {"type": "int"}}, "targets": {"t": {"levels": 3}}, "steps": [$1, {"copy": "input"}]})json",
        {fillStep("0, 1, 0, 1", R"json("target": "t[log2(n)]", "if": "n > 0")json")}));
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Changes, AManualTargetInACycleSeesTheLastFrame) {
    RenderTarget& a = renderer->addTarget({.name = "a", .size = {2, 2}});
    RenderTarget& b = renderer->addTarget({.name = "b", .size = {2, 2}});
    b.setAutomatic(false);
    b.addView({.inputs = {"a"}}).onDraw("scene", [&](const DrawContext& at) { host.paint({nothing}, at.input("a")); });
    a.addView({.inputs = {"b"}}).onDraw("scene", [&](const DrawContext& at) {
        b.render();
        host.paint({red}, at.input("b"));
    });
    for (const int expected : {1, 2, 3}) {
        frame();
        EXPECT_EQ(renderer->read(a.texture()).at(0, 0).r, expected);
    }
}

TEST_P(Changes, PlanInACallbackLeavesTheFrame) {
    view->onDraw("scene", [&](const DrawContext&) { (void)renderer->plan(); });
    add(R"({"steps": [{"shader": "plus.frag", "uniforms": {"value": ["time", 0, 0, 1]}}]})");
    EXPECT_PICTURE(frame(1), red);
}

TEST_P(Changes, ResetHistoryInACallbackIsNotLost) {
    bool cut = false;
    view->onDraw("scene", [&](const DrawContext& at) {
        if (std::exchange(cut, false)) at.view.resetHistory();
    });
    add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, {"copy": "h", "blend": "add"}]})", {countingStep}));
    frame();
    frame();
    cut = true;
    frame();
    EXPECT_EQ(frame().at(0, 0).r, 1);
}

TEST_P(Changes, BeforeViewRunsJustBeforeItsView) {
    RenderView& second = renderer->screen().addView({.viewport = {0.5, 0, 0.5, 1}});
    vec4 color{};
    for (const auto& [each, own] : {std::pair{view, red}, {&second, green}}) {
        each->beforeView([&color, own](RenderView&) { color = own; });
        each->onDraw("scene", [&](const DrawContext&) { host.paint({color}); });
    }
    EXPECT_EQ(frame().at(0, 0), red);
}

TEST_P(Changes, ARemovedTargetCallsNothing) {
    RenderTarget& a = renderer->addTarget({.size = {2, 2}});
    RenderTarget& b = renderer->addTarget({.size = {2, 2}});
    a.addView().onDraw("scene", [&](const DrawContext&) { renderer->removeTarget(b); });
    b.addView().onDraw("scene", [&](const DrawContext&) { ADD_FAILURE() << "called after removeTarget"; });
    frame();
    EXPECT_EQ(renderer->targets().size(), 1U);
}

TEST_P(Changes, AnImageSetInMidFrameReachesOnce) {
    renderer->setTexture("a", host.texture({1, 1}, [](Pixel) { return red; }));
    renderer->setTexture("b", host.texture({1, 1}, [](Pixel) { return green; }));
    Use& use = addView(renderer->screen(), {})
                   .chain()
                   .add(save(R"({"images": {"a": {}}, "steps": [{"copy": "a", "once": true}]})"));
    view->afterView([&](RenderView&) { use.set("a", "b"); });
    frame();
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Changes, ReloadKeepsTheHistoryOfAUseStep) {
    const std::string inner =
        save(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, {"copy": "h"}]})", {countingStep}));
    const std::string outer = save(with(R"({"steps": [{"use": "$1"}]})", {inner}));
    view->chain().add(outer);
    frame();
    renderer->addFile(outer, with(R"({"steps": [{"shader": "copy.frag"}, {"use": "$1"}]})", {inner}));
    renderer->reload();
    EXPECT_EQ(frame().at(0, 0).r, 2);
}

TEST_P(Changes, ReloadingAnotherFileKeepsSeededHistory) {
    add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, $2, {"copy": "h"}]})",
             {fillStep("10, 0, 0, 1", R"("target": "h", "once": true)"), countingStep}));
    view->chain().add("copy.frag");
    frame();
    frame();
    shader("copy.frag", "color = 1.0 * texture(source, uv);");
    renderer->reload();
    EXPECT_EQ(frame().at(0, 0).r, 13);
}

TEST_P(Changes, ABrokenPictureGoesOnRunning) {
    renderer->addFile("pic.png", encodeImage(pictureOf({2, 2}, [](Pixel) { return red; }), "pic.png"));
    add(R"({"images": {"p": "pic.png"}, "steps": [{"copy": "p"}]})");
    EXPECT_PICTURE(frame(), red);
    renderer->addFile("pic.png", "half written");
    EXPECT_FALSE(renderer->reload().diagnostics.empty());
    EXPECT_PICTURE(frame(), red);
    resize({6, 6});
    EXPECT_PICTURE(frame(), red) << "after a resize";
}

TEST_P(Changes, AClearsListenerIsCalled) {
    int calls = 0;
    add(R"({"steps": [{"name": "s", "clear": [1, 0, 0, 1]}, {"callback": "scene"}]})").beforeStep("s", [&](StepEvent&) {
        ++calls;
    });
    frame();
    EXPECT_EQ(calls, 1);
}

TEST_P(Changes, ShadowSamplersAreMirroredWithReversedDepth) {
    shader("lit.frag", "color = vec4(texture(map, vec3(uv, 0.5)));", "uniform highp sampler2DShadow map;");
    add(R"({"targets": {"z": {"format": "depth32f"}}, "steps": [{"depth": {"target": "z", "clear": 1}}, {"shader": "lit.frag", "inputs": {"map": "z"}}]})");
    EXPECT_PICTURE(frame(), white);
    view->camera().reversedDepth = true;
    EXPECT_PICTURE(frame(), white) << "nothing casts a shadow";
}

TEST_P(Changes, AOnceStepThatTestsSceneDepthDoesNotFreezeIt) {
    add(with(R"({"targets": {"t": {}}, "steps": [$1]})",
             {fillStep("1, 0, 0, 1", R"("target": "t", "depth": "scene.depth", "once": true)")}));
    add(R"({"steps": [{"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})");
    for (const float z : {0.5F, -0.5F}) {
        view->onDraw("scene", painting({.z = z}));
        EXPECT_NEAR(frame().at(0, 0).r, z / 2 + 0.5, halfFloats);
    }
}

TEST_P(Changes, ARemovedTargetWithADotReadsBlack) {
    RenderTarget& t = renderer->addTarget({.name = "cam.1", .size = {2, 2}});
    view->chain().add({.use = save(R"({"images": {"p": {}}, "steps": [{"copy": "p"}]})"), .params = {{"p", "cam.1"}}});
    frame();
    renderer->removeTarget(t);
    EXPECT_PICTURE(frame(), nothing);
}

TEST_P(Changes, AMultisampledHistoryIsCopiedWhole) {
    view->onDraw("none", [](const DrawContext&) {});
    add(with(
        R"({"targets": {"h": {"samples": 4, "history": true}}, "steps": [$1, {"copy": "h"}, {"callback": "none"}]})",
        {fillStep("1, 0, 0, 0", R"("target": "h", "blend": "add")")}));
    for (const int expected : {1, 2, 3}) EXPECT_EQ(frame().at(0, 0).r, expected);
}

TEST_P(Changes, ACopyOfAGlobalIsNotChangedByALaterWriter) {
    const std::string targets =
        R"("targets": {"g": {"scope": "global", "size": [2, 2]}, "c": {"scope": "chain", "size": [2, 2]}})";
    add(with(R"({$1, "steps": [{"copy": "g", "target": "c"}]})", {targets}));
    add(with(R"({$1, "steps": [$2, {"copy": "c"}]})", {targets, fillStep(R"("time", 0, 0, 1)", R"("target": "g")")}));
    frame(1);
    EXPECT_EQ(frame(2).at(0, 0).r, 1);
}

TEST_P(Changes, AnExposedHistoryThatNoStepReadsAccumulates) {
    Use& use = add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1]})",
                        {fillStep("1, 0, 0, 0", R"("target": "h", "blend": "add")")}))
                   .expose("h");
    frame();
    frame();
    EXPECT_EQ(renderer->read(use.texture("h")).at(0, 0).r, 2);
}

TEST_P(Changes, OnceFollowsAParamInALetWithTime) {
    Use& use = add(with(R"({"params": {"p": {"type": "int"}}, "let": {"x": "p + time"}, "steps": [$1]})",
                        {fillStep(R"("x", 0, 0, 1)", R"("once": true)")}));
    frame();
    use.set("p", 1);
    EXPECT_PICTURE(frame(), red);
}

TEST_P(Changes, ANewScaleFreesTheOldTextures) {
    add(R"({"steps": [{"shader": "shift.frag"}]})");
    frame();
    const auto before = renderer->stats().textures;
    for (int i = 1; i < 10; ++i) {
        view->settings().scale = 1 + i * 0.25;
        frame();
    }
    EXPECT_LE(renderer->stats().textures, before + 3);
}

const std::string seedStep = fillStep("10, 0, 0, 1", R"("target": "h", "once": true)");

TEST_P(Changes, OnceFollowsAnEarlierOnceThatRunsLater) {
    for (const char* condition : {"on", "time > 1"}) {
        Use& use = only(with(
            R"({"params": {"on": {"type": "bool"}}, "targets": {"t": {}}, "steps": [$1, {"copy": "t", "once": true}]})",
            {fillStep("0, 1, 0, 1", with(R"("target": "t", "once": true, "if": "$1")", {condition}))}));
        frame(0);
        use.set("on", true);
        EXPECT_PICTURE(frame(2), green) << condition;
    }
}

TEST_P(Changes, OnceFollowsTheSizeOfWhatItReads) {
    Use& use = add(R"({"params": {"n": {"type": "int", "default": 2}}, "targets": {"t": {"size": ["n", "n"]}},
        "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag", "once": true}]})");
    EXPECT_EQ(frame().at(0, 0).r, 2);
    use.set("n", 4);
    EXPECT_EQ(frame().at(0, 0).r, 4);
}

TEST_P(Changes, OnceFollowsAReloadOfItsStep) {
    view->onDraw("paint", [&](const DrawContext& at) { host.paint({vec4(at.value("k").numbers()[0])}); });
    for (
        const char* text :
        {R"({"steps": [{"callback": "paint", "args": {"k": $1}, "once": true}]})",
         R"({"targets": {"z": {"format": "depth32f"}}, "steps": [{"depth": {"target": "z", "clear": $1}, "once": true}, {"shader": "copy.frag", "inputs": {"source": "z"}}]})",
         R"({"let": {"x": "$1 + time"}, "steps": [{"shader": "fill.frag", "uniforms": {"value": ["x", 0, 0, 1]}, "once": true}]})",
         R"({"steps": [{"clear": [$1, 0, 0, 1], "once": true}]})"}) {
        const std::string file = save(with(text, {"0.25"}));
        view->chain().assign({{.use = file}});
        EXPECT_EQ(frame().at(0, 0).r, 0.25F);
        renderer->addFile(file, with(text, {"0.75"}));
        renderer->reload();
        EXPECT_EQ(frame().at(0, 0).r, 0.75F) << text;
    }
}

TEST_P(Changes, AKeptShadowMapFollowsReversedDepth) {
    shader("lit.frag", "color = vec4(texture(map, vec3(uv, 0.5)));", "uniform highp sampler2DShadow map;");
    add(R"({"targets": {"z": {"format": "depth32f"}}, "steps": [{"depth": {"target": "z", "clear": 1}, "once": true}, {"shader": "lit.frag", "inputs": {"map": "z"}}]})");
    EXPECT_PICTURE(frame(), white);
    view->camera().reversedDepth = true;
    EXPECT_PICTURE(frame(), white);
}

TEST_P(Changes, OnceFollowsAHostTextureThatIsReplaced) {
    renderer->setTexture("a", host.texture({1, 1}, [](Pixel) { return red; }));
    add(R"({"images": {"a": {}}, "steps": [{"copy": "a", "once": true}]})");
    frame();
    renderer->setTexture("a", host.texture({2, 2}, [](Pixel) { return green; }));
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Changes, AResizedGlobalHistoryIsSeededAgain) {
    for (const char* scope : {"local", "global"}) {
        Use& use = only(with(R"({"params": {"n": {"type": "int", "default": 2}},
            "targets": {"h": {"scope": "$1", "size": ["n", "n"], "history": true}}, "steps": [$2, $3, {"copy": "h"}]})",
                             {scope, seedStep, countingStep}));
        frame();
        frame();
        use.set("n", 4);
        EXPECT_EQ(frame().at(0, 0).r, 11) << scope;
    }
}

TEST_P(Changes, AChainHistoryStaysSeededWhenAReaderIsSwitchedOn) {
    const std::string h = R"("targets": {"h": {"scope": "chain", "history": true}})";
    Use& reader = add(with(R"({$1, "steps": [{"copy": "h"}]})", {h})).setEnabled(false);
    add(with(R"({$1, "steps": [$2, $3, {"copy": "h"}]})", {h, seedStep, countingStep}));
    EXPECT_EQ(frame().at(0, 0).r, 11);
    reader.setEnabled(true);
    EXPECT_EQ(frame().at(0, 0).r, 11);
}

TEST_P(Changes, ASeedDoesNotWatchWhatItCovers) {
    Use& use = add(
        with(R"({"params": {"speed": {"type": "float", "default": 1}}, "targets": {"h": {"history": true}}, "steps": [
        {"shader": "plus.frag", "inputs": {"source": "h"}, "uniforms": {"value": ["speed", 0, 0, 0]}, "target": "h"}, $1, {"copy": "h"}]})",
             {seedStep}));
    frame();
    EXPECT_EQ(frame().at(0, 0).r, 11);
    use.set("speed", 2);
    EXPECT_EQ(frame().at(0, 0).r, 13);
}

TEST_P(Changes, ASecondSeedSurvivesAChange) {
    Use& use = add(with(
        R"({"params": {"p": {"type": "float", "default": 100}}, "targets": {"h": {"history": true}}, "steps": [$1, $2, {"copy": "h"}]})",
        {seedStep, fillStep(R"("p", 0, 0, 0)", R"("target": "h", "blend": "add", "once": true)")}));
    EXPECT_EQ(frame().at(0, 0).r, 110);
    use.set("p", 200);
    EXPECT_EQ(frame().at(0, 0).r, 210);
}

} // namespace
} // namespace lacquer::testing
