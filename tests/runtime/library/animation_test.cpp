// Params that follow keys and expressions, and the clock of a use.

#include "rig.hpp"

#include <cmath>

namespace lacquer::testing {
namespace {

class Animated : public Rig {
protected:
    /// A compositor that draws its param in red, its expressions' time in green and its shader's time in blue.
    Use& show(const std::string& param = R"("float")") {
        shader("show.frag", "color = vec4(p, t, time, 1);", "uniform float p, t, time;");
        return only(with(
            R"({"params": {"p": {"type": $1}}, "steps": [{"shader": "show.frag", "uniforms": {"p": "p + 0", "t": "time"}}]})",
            {param}));
    }

    void expectReds(std::initializer_list<std::pair<double, float>> reds) {
        for (const auto& [seconds, expected] : reds)
            EXPECT_NEAR(frame(seconds).at(0, 0).r, expected, 0.004) << "at " << seconds;
    }
};
RUN_IN_EVERY_MODE(Animated);

TEST_P(Animated, KeysAreHeldJoinedOrEased) {
    Use& use = show();
    use.set("p", Curve{{1, 2, 4}, {1, 3, 0}});
    expectReds({{0, 1}, {1.25, 1.5}, {3, 1.5}, {9, 0}});
    use.set("p", "step 1:1 2:3 4:0");
    expectReds({{1.99, 1}, {2, 3}, {4, 0}});
    use.set("p", "loop 1:1 2:3 4:0");
    expectReds({{4.25, 1.5}, {0, 1.5}});
    use.set("p", "smooth 0:0 2:2"); // Twice smoothstep.
    expectReds({{0.5, 0.3125}, {1, 1}});
    use.set("p", "smooth 0:0 1:1 2:3"); // The slope at the middle key is the harmonic mean of 1 and 2.
    expectReds({{0.5, 0.5F - 4.0F / 3 / 8}});
    use.set("p", "smooth 0:0 1:1 2:1 2.1:3");
    expectReds({{1.5, 1}, {1.95, 1}});
    EXPECT_EQ(use.get("p").number(), 1);
    EXPECT_EQ(use.get("p", 5).number(), 3);
    use.set("p", 2);
    expectReds({{0, 2}});
    EXPECT_EQ(use.animation("p"), nullptr);
}

TEST_P(Animated, AnExpressionIsKeptWithinItsParamsTypeAndRange) {
    show(R"("float", "min": -1, "max": 2, "default": 0.5)").set("p", "1 - sqrt(time)");
    expectReds({{0.25, 0.5}, {9, -1}, {1, 0}, {-1, 0.5}});
    show(R"("int")").set("p", "time");
    expectReds({{1.4, 1}, {1.6, 2}});
    show(R"("enum", "values": ["a", "b", "c"])").set("p", "time > 1 ? p.c + time : p.b");
    expectReds({{0, 1}, {5, 2}});
    view->chain().at(0).set("p", "0:c 1:a");
    expectReds({{0.9, 2}, {1, 0}});
    Use& use = show().set("p", "pi / 4");
    EXPECT_EQ(use.animation("p"), nullptr);
    EXPECT_DOUBLE_EQ(use.get("p").number(), std::atan(1.0));
}

TEST_P(Animated, ADefaultMovesUntilTheParamIsSet) {
    Use& use = show(R"("float", "default": {"keys": [[0, 0], [2, 4]]})");
    expectReds({{0.5, 1}, {3, 4}});
    EXPECT_TRUE(use.describe().params.empty());
    use.set("p", 0); // The numbers that it starts from, and yet a change.
    expectReds({{1, 0}});
    EXPECT_EQ(use.describe().params.size(), 1U);
    use.reset("p");
    expectReds({{1, 2}});
}

TEST_P(Animated, ADefaultMovesInACompositorThatAStepUses) {
    shader("three.frag", "color = vec4(keyed.y, whole, given, 1);",
           "uniform vec2 keyed; uniform int whole; uniform float given;");
    renderer->addFile("inner.json", R"({"steps": [{"shader": "three.frag"}], "params": {
        "keyed": {"type": "vec2", "default": {"keys": [[0, [9, 0]], [2, [9, 2]]], "interpolation": "smooth", "loop": true}},
        "whole": {"type": "int", "max": 3, "default": "2 * time"}, "given": {"type": "float", "default": "time"}}})");
    only(R"({"steps": [{"use": "inner.json", "params": {"given": 0.5}}]})").restart(10);
    EXPECT_PICTURE(frame(10.5), {0.3125, 1, 0.5, 1});
    EXPECT_PICTURE(frame(10.85), {0.7759, 2, 0.5, 1});
    EXPECT_PICTURE(frame(13), {1, 3, 0.5, 1});
}

TEST_P(Animated, AParamThatShapesThePlanIsFollowed) {
    only(R"({"params": {"n": {"type": "int"}}, "steps": [{"clear": [0, 0, 0, 0]},
        {"shader": "plus.frag", "uniforms": {"value": [1, 0, 0, 0]}, "repeat": "n"}]})")
        .set("n", "0:0 3:3");
    expectReds({{1, 1}, {3, 3}, {0, 0}, {2, 2}});
}

TEST_P(Animated, RestartingAClockMovesOnlyItsUse) {
    Use& use = show().set("p", "0:2 1:0");
    EXPECT_PICTURE(frame(3), {0, 3, 3, 1});
    use.restart();
    (void)renderer->plan(3.5);
    EXPECT_PICTURE(frame(4), {2, 0, 0, 1});
    EXPECT_PICTURE(frame(4.5), {1, 0.5, 0.5, 1});
    use.restart(6);
    EXPECT_PICTURE(frame(5), {2, -1, -1, 1});
    add(R"({"steps": [{"shader": "plus.frag", "uniforms": {"value": ["time", 0, 0, 0]}}]})");
    EXPECT_PICTURE(frame(7), {7, 1, 1, 1});
    only(R"({"steps": [{"use": "fx1.json"}]})").restart(1);
    EXPECT_PICTURE(frame(3), {0, 2, 2, 1});
}

TEST_P(Animated, ALayoutHoldsKeysExpressionsAndTheClock) {
    const std::string text =
        R"({"params": {"c": {"type": "color"}, "v": {"type": "vec2"}}, "steps": [{"clear": ["c.r", "c.b", "v.x", "v.y"]}]})";
    const std::string path = save(text);
    std::string layout =
        with(R"json({"views": [{"chain": [{"use": "$1", "start": 1, "params": {"v": ["max(time, 1)", 0.5],
        "c": {"keys": [[0, "#ff0000"], [2, [0, 0, 1]]], "interpolation": "smooth", "loop": true}}}]}]})json",
             {path});
    for (int round = 0; round < 2; ++round) {
        renderer->addFile("layout.json", layout);
        view->chain().assign(renderer->loadLayout("layout.json").value().views[0].chain);
        renderer->addFile(path, text + std::string(round + 1, ' '));
        EXPECT_TRUE(renderer->reload().changed);
        EXPECT_PICTURE(frame(3.5), {0.84375, 0.15625, 2.5, 0.5});
        layout = layoutToJson({.views = {{.chain = {view->chain().at(0).describe()}}}}, "layout.json");
        EXPECT_TRUE(mentions(layout, {R"("keys")", R"("smooth")"}));
    }
}

TEST_P(Animated, WhatDoesNotFitChangesNothing) {
    Use& use = show(R"("float", "max": 2)").set("p", "time");
    EXPECT_REFUSED(use.set("p", "0:1 1:3"), "at most 2", "key at 1 s");
    EXPECT_REFUSED(use.set("p", "1:1 1:2"), "not later");
    EXPECT_REFUSED(use.set("p", "smoth 0:1"), "keys are written");
    EXPECT_REFUSED(use.set("p", "sin(tim)"), "did you mean 'time'");
    EXPECT_REFUSED(use.set("p", "time, 1"), "1 expression");
    EXPECT_REFUSED(use.set("p", "1 + 2"), "at most 2");
    EXPECT_REFUSED(use.set("p", Curve{{0, 1}, {1}}), "as many values");
    expectReds({{1.5, 1.5}});
}

TEST_P(Animated, ExpressionsHaveShadersFunctionsAndSubscripts) {
    const auto clearing = [&](std::string_view expressions) {
        return with(R"({"params": {"w": {"type": "float", "length": 3, "default": [2, 0, 1]},
            "p": {"type": "vec2", "length": 3, "default": [1, 2, 3, 4, 5, 6]}}, "targets": {"t": {"layers": 3}},
            "steps": [{"clear": [$1], "target": "t[w[0]]"}, {"copy": "t[2]"}]})",
                    {expressions});
    };
    only(clearing(R"json("clamp(time, 1, 2)", "mix(1, 5, time)", "smoothstep(0, 1, time)", "fract(-time)")json"));
    EXPECT_PICTURE(frame(0.25), {1, 2, 0.15625, 0.75});
    Use& use = only(clearing(R"json("w[time]", "p[w[time]].y", "p[1].x", "w[time - 9] + w[time + 9]")json"));
    EXPECT_PICTURE(frame(0.5), {2, 6, 3, 3});
    use.set("w", {2, 1, 0});
    EXPECT_PICTURE(frame(1.5), {1, 4, 3, 2});
    EXPECT_REFUSED(only(clearing(R"("w[3]", "p[0]", "time[0]", "p")")), "only 3 elements", "p[0].x", "no subscript",
                   "several numbers");
}

} // namespace
} // namespace lacquer::testing
