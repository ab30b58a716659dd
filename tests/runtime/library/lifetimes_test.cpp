// Values that outlive a step's own compositor or frame: history, `once`, scopes, and targets handed to the host.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Lifetimes = Rig;
RUN_IN_EVERY_MODE(Lifetimes);

// Shows how many frames it has seen.
constexpr const char* counter = R"({"params": {"step": {"type": "float", "default": 1}},
    "targets": {"count": {"history": true}}, "steps": [
    {"shader": "plus.frag", "inputs": {"source": "count"}, "uniforms": {"value": ["step", 0, 0, 0]}, "target": "count"},
    {"shader": "copy.frag"}]})";

vec4 counted(float frames) { return {frames, 0, 0, 0}; }

TEST_P(Lifetimes, HistoryCarriesOverUntilSomethingClearsIt) {
    Use& use = add(counter);
    const auto expectRestart = [&](const char* cause) {
        for (const float frames : {1.0F, 2.0F, 3.0F}) EXPECT_PICTURE(frame(), counted(frames)) << cause;
    };
    expectRestart("the first frame");
    resize({5, 5});
    expectRestart("a resize");
    view->resetHistory();
    expectRestart("a camera cut");
    use.setEnabled(false);
    EXPECT_PICTURE(frame(), ramp);
    use.setEnabled(true);
    expectRestart("being switched on");
}

TEST_P(Lifetimes, HistorySurvivesEveryOtherChange) {
    Use& use = add(counter);
    frame();
    use.set("step", 10).setEnabled(true);
    EXPECT_PICTURE(frame(), counted(11));
    Use& other = add(R"({"steps": [{"shader": "shift.frag"}]})");
    EXPECT_PICTURE(frame(), counted(21));
    view->chain().move(other, 0);
    EXPECT_PICTURE(frame(), counted(31));
    renderer->settings().optimize = !optimised();
    EXPECT_PICTURE(frame(), counted(41));
    view->inspect([](const StepResult&) {});
    EXPECT_PICTURE(frame(), counted(51));
    view->inspect({});
    view->prepare();
    (void)renderer->plan();
    EXPECT_PICTURE(frame(), counted(61));
}

TEST_P(Lifetimes, HistoryOfAFixedSizeSurvivesAResize) {
    add(R"({"targets": {"count": {"size": [1, 1], "history": true}}, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": [1, 0, 0, 0]}, "target": "count", "blend": "add"},
        {"copy": "count"}]})");
    frame();
    resize({5, 5});
    EXPECT_PICTURE(frame(), counted(2));
}

TEST_P(Lifetimes, HistoryBelongsToOneUseInOneView) {
    const std::string path = save(counter);
    view->chain().add(path);
    frame();
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}, .chain = {{.use = path}}});
    frame();
    EXPECT_PICTURE(frame(), [](Pixel p) { return counted(p.x < 4 ? 3 : 2); });
    view->chain().add(path);
    EXPECT_PICTURE(frame(), [](Pixel p) { return counted(p.x < 4 ? 1 : 3); });
}

TEST_P(Lifetimes, HistoryWorksOnOutput) {
    add(R"({"targets": {"output": {"history": true}},
        "steps": [{"shader": "sum.frag", "inputs": {"a": "input", "b": "output"}}]})");
    for (const float frames : {1.0F, 2.0F, 3.0F}) EXPECT_PICTURE(frame(), [&](Pixel p) { return ramp(p) * frames; });
}

TEST_P(Lifetimes, HistoryIsWrittenEvenIfNothingReadsItThisFrame) {
    add(R"({"targets": {"last": {"history": true}}, "steps": [
        {"copy": "last"}, {"shader": "fill.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "last"}]})");
    EXPECT_PICTURE(frame(5), nothing);
    EXPECT_PICTURE(frame(6), counted(5));
    EXPECT_PICTURE(frame(7), counted(6));
}

TEST_P(Lifetimes, HistoryValidIsFalseOnlyAfterAClear) {
    shader("valid.frag", "color = vec4(historyValid) + 0.0 * texture(source, uv);", "uniform bool historyValid;");
    add(R"({"targets": {"output": {"history": true}},
        "steps": [{"shader": "valid.frag", "inputs": {"source": "output"}}]})");
    EXPECT_PICTURE(frame(), nothing);
    EXPECT_PICTURE(frame(), white);
    view->resetHistory();
    EXPECT_PICTURE(frame(), nothing);
    EXPECT_PICTURE(frame(), white);
}

TEST_P(Lifetimes, OnceRunsAgainOnlyForItsOwnCauses) {
    Use& use = add(R"({"params": {"seed": {"type": "float"}, "gain": {"type": "float", "default": 1}},
        "targets": {"t": {}}, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": ["time", "seed", 0, 0]}, "target": "t", "once": true},
        {"shader": "gain.frag"}]})");
    EXPECT_PICTURE(frame(1), counted(1));
    EXPECT_PICTURE(frame(2), counted(1));
    use.set("gain", 2);
    EXPECT_PICTURE(frame(3), counted(2));
    use.set("gain", 1).set("seed", 9);
    EXPECT_PICTURE(frame(4), {4, 9, 0, 0});
    resize({5, 5});
    EXPECT_PICTURE(frame(5), {5, 9, 0, 0});
    view->resetHistory();
    EXPECT_PICTURE(frame(6), {6, 9, 0, 0});
    EXPECT_PICTURE(frame(7), {6, 9, 0, 0});
}

TEST_P(Lifetimes, OnceWaitsForItsCondition) {
    add(R"({"targets": {"t": {}}, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "t", "once": true, "if": "time > 1"},
        {"shader": "copy.frag"}]})");
    EXPECT_PICTURE(frame(1), nothing);
    EXPECT_PICTURE(frame(2), counted(2));
    EXPECT_PICTURE(frame(3), counted(2));
}

TEST_P(Lifetimes, OnceSeedsAHistoryTarget) {
    add(R"({"targets": {"t": {"history": true}}, "steps": [{"clear": [10, 0, 0, 0], "target": "t", "once": true},
        {"shader": "plus.frag", "uniforms": {"value": [1, 0, 0, 0]}, "target": "t"}, {"shader": "copy.frag"}]})");
    for (const float right : {11.0F, 12.0F, 13.0F}) EXPECT_PICTURE(frame(), counted(right));
}

TEST_P(Lifetimes, OnceCallsACallbackOnce) {
    add(R"({"targets": {"t": {}}, "steps": [{"callback": "scene", "target": "t", "once": true}, {"copy": "t"}]})");
    for (int i = 0; i < 3; ++i) EXPECT_PICTURE(frame(), ramp);
    EXPECT_EQ(sceneDraws, 1);
}

TEST_P(Lifetimes, ChainScopeReachesLaterCompositors) {
    Use& writer = add(R"({"targets": {"g": {"scope": "chain", "format": "rg16f"}},
        "steps": [{"shader": "fill.frag", "uniforms": {"value": [1, 2, 3, 4]}, "target": "g"}]})");
    add(R"({"targets": {"g": {}}, "steps": [{"clear": [9, 9, 9, 9], "target": "g"}, {"copy": "g"}]})");
    add(R"({"targets": {"g": {"scope": "chain"}},
        "steps": [{"shader": "gain.frag", "inputs": {"source": "g"}, "uniforms": {"gain": 2}, "target": "g"}]})");
    add(R"({"targets": {"g": {"scope": "chain"}}, "steps": [{"copy": "g"}]})");
    EXPECT_PICTURE(frame(), {2, 4, 0, 1});
    writer.setEnabled(false);
    EXPECT_PICTURE(frame(), nothing);
}

TEST_P(Lifetimes, GlobalScopeIsDrawnOnceAFrameForAllViews) {
    int draws = 0;
    const auto shadow = [&](const DrawContext& at) {
        ++draws;
        host.paint({counted(static_cast<float>(at.timeSeconds))});
    };
    const std::string path = save(R"({"targets": {"map": {"scope": "global", "size": [4, 4]}},
        "steps": [{"callback": "shadow", "target": "map"}, {"shader": "copy.frag"}]})");
    RenderView& second = addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}});
    for (RenderView* each : {view, &second}) {
        each->onDraw("shadow", shadow);
        each->chain().add(path);
    }
    addView(renderer->screen(), {.viewport = {0, 0, 0.25, 1}})
        .chain()
        .add(save(R"({"targets": {"map": {"scope": "global", "size": [4, 4]}}, "steps": [{"copy": "map"}]})"));
    EXPECT_PICTURE(frame(1), counted(1));
    EXPECT_PICTURE(frame(2), counted(2));
    EXPECT_EQ(draws, 2);
    view->setActive(false);
    EXPECT_PICTURE(frame(3), [](Pixel p) { return p.x == 2 || p.x == 3 ? nothing : counted(3); });
    EXPECT_EQ(draws, 3);
}

TEST_P(Lifetimes, AnExposedTargetIsKeptForTheHost) {
    Use& use = add(R"({"targets": {"unread": {"size": [4, 2]}, "middle": {}}, "steps": [
        {"shader": "uv.frag", "target": "unread"},
        {"shader": "gain.frag", "inputs": {"source": "input"}, "uniforms": {"gain": 2}, "target": "middle"},
        {"shader": "gain.frag", "uniforms": {"gain": 2}}]})");
    use.expose("unread").expose("middle").expose("output");
    add(R"({"steps": [{"shader": "shift.frag"}, {"shader": "shift.frag"}, {"shader": "shift.frag"}]})");
    EXPECT_EQ(use.texture("middle").id, 0U);
    frame();
    EXPECT_EQ(use.texture("unread").size, (Extent{4, 2}));
    EXPECT_PICTURE(renderer->read(use.texture("unread")), [](Pixel p) { return vec4(p.u, p.v, 0, 1); });
    EXPECT_PICTURE(renderer->read(use.texture("middle")), [](Pixel p) { return ramp(p) * 2.0F; });
    EXPECT_PICTURE(renderer->read(use.texture("output")), [](Pixel p) { return ramp(p) * 4.0F; });
    EXPECT_REFUSED(use.expose("midle"), "midle", "did you mean 'middle'");
}

TEST_P(Lifetimes, AnExposedTargetHoldsThisFrameInsideACallback) {
    Use& use = add(R"({"targets": {"t": {}},
        "steps": [{"shader": "fill.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "t"}]})");
    use.expose("t");
    view->onDraw("show", [&](const DrawContext&) { host.paint({nothing}, use.texture("t")); });
    add(R"({"steps": [{"callback": "show"}]})");
    EXPECT_PICTURE(frame(1), counted(1));
    EXPECT_PICTURE(frame(2), counted(2));
}

} // namespace
} // namespace lacquer::testing
