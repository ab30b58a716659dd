// `scene.depth` as the depth target of a step with another size or other samples.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class SceneDepth : public Timeline {
protected:
    /// Sets the scene's stencil to 1, and draws a step with these keys against it. Then shows 1 where it is still 1.
    void startStencilled(int sceneSamples, int stepSamples, std::string_view keys) {
        view->settings().samples = sceneSamples;
        start(with(R"({"params": {"p": {"type": "float"}}, "targets": {"shown": {"samples": $1}, "t": {"samples": $2}},
            "steps": [{"target": "shown", "depth": "scene.depth", "stencil": {"clear": 1}},
            $3, $4, {"copy": "shown"}]})",
                   {std::to_string(sceneSamples), std::to_string(stepSamples),
                    draws("0", with(R"("target": "t", "depth": "scene.depth", $1)", {keys})),
                    draws("1", R"("target": "shown", "depth": "scene.depth",
                        "stencil": {"test": "equal", "reference": 1})")}));
    }
};
RUN_IN_EVERY_MODE(SceneDepth);

TEST_P(SceneDepth, FitsEachRoundOfARepeat) {
    view->onDraw("scene", painting({.area = leftHalf}));
    // The quad lies on the far plane, so it passes only where the scene is nearer.
    add(with(R"({"targets": {"p": {"levels": 2}}, "steps": [$1, {"copy": "p[time]"}]})",
             {draws("1 + index", R"("target": "p[index]", "repeat": 2,
                 "depth": {"target": "scene.depth", "test": "greater"})")}));
    EXPECT_EQ(nextCorners(), (Reds{1, 0}));
    EXPECT_EQ(nextCorners(), (Reds{2, 0}));
}

TEST_P(SceneDepth, KeepsItsStencilPastAStepOfOtherSamplesThatOnlyTestsIt) {
    for (const auto& [scene, step] : {std::pair{4, 1}, std::pair{1, 4}}) {
        startStencilled(scene, step, R"("if": "time == 1")");
        EXPECT_EQ(next(3), (Reds{1, 1, 1})) << scene << " samples";
    }
}

TEST_P(SceneDepth, KeepsItsStencilWhileAParamSwitchesAWriterOff) {
    startStencilled(1, 4, R"("stencil": {"pass": "replace", "reference": 1}, "if": "p > 0")");
    EXPECT_EQ(next(), 1);
}

TEST_P(SceneDepth, KeepsItsStencilWhileTheTimeSwitchesAWriterOff) {
    startStencilled(1, 4, R"("stencil": {"pass": "replace", "reference": 1}, "if": "time == 1")");
    EXPECT_EQ(next(3), (Reds{1, 1, 1}));
}

TEST_P(SceneDepth, KeepsOneCopyForTheRoundsOfOneSize) {
    start(with(R"({"targets": {"m": {"levels": 2}}, "steps": [$1, {"copy": "m[1]"}]})",
               {draws("1", R"("target": "m[1]", "blend": "add", "repeat": 3, "depth": "scene.depth",
                   "stencil": {"test": "equal", "reference": 0, "pass": "increment"})")}));
    EXPECT_EQ(next(), 1);
}

TEST_P(SceneDepth, IsSampledAtItsOwnSizeByAStepOfAnother) {
    start(R"({"targets": {"t": {"scale": 0.5}}, "steps": [
        {"shader": "size.frag", "inputs": {"source": "scene.depth"}, "target": "t", "depth": "scene.depth"}, {"copy": "t"}]})");
    EXPECT_EQ(next(), size.width);
}

TEST_P(SceneDepth, IsClearedForRoundsOfEverySize) {
    for (const char* keys : {R"("once": true, "depth": {"target": "scene.depth", "test": "equal", "clear": 1})",
                             R"("depth": "scene.depth", "stencil": {"clear": 3, "test": "equal", "reference": 3})"}) {
        only(with(R"({"targets": {"m": {"levels": 2}}, "steps": [$1, {"copy": "m[1]"}]})",
                  {fillStep("0, 1, 0, 1", with(R"("target": "m[index]", "repeat": 2, $1)", {keys}))}));
        EXPECT_PICTURE(frame(), green) << keys;
    }
}

TEST_P(SceneDepth, ItIsNotTakenFromASceneStepThatHasListeners) {
    float z = -0.5F;
    view->onDraw("scene", [&](const DrawContext&) { host.paint({.z = z}); });
    only(R"({"targets": {"mask": {}}, "steps": [{"name": "mask", "callback": "scene", "target": "mask"},
        {"shader": "copy.frag", "inputs": {"source": "scene.depth"}}]})")
        .beforeStep("mask", [&](StepEvent&) { z = 0.5F; })
        .afterStep("mask", [&](StepEvent&) { z = -0.5F; });
    EXPECT_NEAR(frame().at(0, 0).r, 0.25, halfFloats);
}

} // namespace
} // namespace lacquer::testing
