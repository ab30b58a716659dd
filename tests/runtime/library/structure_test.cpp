// Which steps run: conditions, loops, `use`, techniques, constants, and what the plan makes of them.

#include "rig.hpp"

#include <algorithm>

namespace lacquer::testing {
namespace {

using Structure = Rig;
RUN_IN_EVERY_MODE(Structure);

TEST_P(Structure, SourceIsThePreviousStepsTarget) {
    EXPECT_PICTURE(run(R"({"targets": {"a": {}, "b": {}}, "steps": [
        {"shader": "gain.frag", "uniforms": {"gain": 2}, "target": "a", "description": "Doubles the input"},
        {"shader": "gain.frag", "uniforms": {"gain": 3}, "target": "b"},
        {"shader": "gain.frag", "uniforms": {"gain": 0.5}}]})"),
                   [](Pixel p) { return ramp(p) * 3.0F; });
}

TEST_P(Structure, RepeatsRoundDownAndIndexTheInnermostLoop) {
    Use& use = add(R"({"params": {"n": {"type": "float", "default": 3.9}}, "steps": [{"clear": [0, 0, 0, 0]},
        {"repeat": "n", "steps": [
            {"shader": "fill.frag", "uniforms": {"value": [1, "index", 0, 0]}, "blend": "add"},
            {"shader": "fill.frag", "uniforms": {"value": [0, 0, "index", 0]}, "blend": "add", "repeat": 4}]},
        {"if": "n < 1", "steps": [{"shader": "fill.frag", "uniforms": {"value": [0, 0, 0, 7]}, "blend": "add"}]}]})");
    EXPECT_PICTURE(frame(), {3, 0 + 1 + 2, 3 * (0 + 1 + 2 + 3), 0});
    for (const double none : {0.9, -2.0}) {
        use.set("n", none);
        EXPECT_PICTURE(frame(), {0, 0, 0, 7});
    }
}

TEST_P(Structure, AConditionSeesTheIndexOfItsRepeat) {
    EXPECT_PICTURE(run(R"({"steps": [{"clear": [0, 0, 0, 0]}, {"repeat": 6, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": ["index", 0, 0, 0]}, "blend": "add", "if": "index % 2"}]}]})"),
                   {1 + 3 + 5, 0, 0, 0});
}

constexpr const char* scaleAndAdd = R"({"params": {"gain": {"type": "float", "default": 1}},
    "images": {"extra": {"color": [0, 0, 0, 0]}}, "targets": {"t": {}}, "steps": [
    {"shader": "gain.frag", "target": "t"}, {"shader": "sum.frag", "inputs": {"a": "t", "b": "extra"}}]})";

TEST_P(Structure, UseWiresInputsAndParams) {
    renderer->addFile("inner.json", scaleAndAdd);
    Use& use = add(R"({"params": {"k": {"type": "float", "default": 1}}, "targets": {"t": {}, "u": {}}, "steps": [
        {"clear": [0, 0, 1, 0], "target": "t"},
        {"use": "inner.json", "inputs": {"source": "input", "extra": "t"}, "params": {"gain": "k + 1"}, "target": "u"},
        {"use": "inner.json", "params": {"gain": 3}},
        {"shader": "sum.frag", "inputs": {"a": "output", "b": "t"}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(p) * 6.0F + vec4(0, 0, 4, 0); });
    const std::size_t plans = renderer->stats().plansCompiled;
    use.set("k", 0);
    EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(p) * 3.0F + vec4(0, 0, 4, 0); });
    EXPECT_EQ(renderer->stats().plansCompiled, plans);
}

TEST_P(Structure, UseRunsAtTheSizeOfItsTarget) {
    renderer->addFile("inner.json", R"({"targets": {"half": {"scale": 0.5}}, "steps": [
        {"shader": "uv.frag", "target": "half"}, {"shader": "size.frag"},
        {"shader": "plus.frag", "uniforms": {"value": [0, 0, "width", "height - 1"]}}]})");
    EXPECT_PICTURE(run(R"({"targets": {"t": {"size": [20, 10]}},
        "steps": [{"use": "inner.json", "target": "t"}, {"copy": "t"}]})"),
                   {10, 5, 20, 10});
}

TEST_P(Structure, UseTakesEnumsAndColoursAsWrittenAndConvertsSpaces) {
    shader("mode.frag", "color = texture(source, uv) * (mode == 1 ? tint : vec4(0));",
           "uniform int mode; uniform vec4 tint;");
    renderer->addFile("inner.json", R"({"space": "srgb", "steps": [{"shader": "mode.frag"}],
        "params": {"mode": {"type": "enum", "values": ["off", "tinted"]}, "tint": {"type": "color"}}})");
    EXPECT_PICTURE(run(R"({"steps": [{"use": "inner.json", "params": {"mode": "tinted", "tint": "#ff3300"}}]})"),
                   [](Pixel p) { return decoded(encoded(ramp(p)) * vec4(1, 0.2, 0, 1)); });
}

TEST_P(Structure, EachUseStepHasItsOwnHistory) {
    renderer->addFile("trail.json", R"({"targets": {"output": {"history": true}},
        "steps": [{"shader": "sum.frag", "inputs": {"a": "input", "b": "output"}}]})");
    add(R"({"steps": [{"use": "trail.json"}, {"use": "trail.json"}]})");
    for (const float right : {1.0F, 3.0F, 6.0F}) EXPECT_PICTURE(frame(), [&](Pixel p) { return ramp(p) * right; });
}

TEST_P(Structure, AConstantIsAMacroAndEachValueCompilesOnce) {
    shader("taps.frag", "float w[taps]; color = vec4(w.length());\n#if fancy\ncolor.g = 9.0;\n#endif\n");
    Use& use = add(R"({"params": {"taps": {"type": "int", "default": 3, "constant": true},
        "fancy": {"type": "bool", "constant": true}}, "steps": [{"shader": "taps.frag"}]})");
    std::size_t linked = 0;
    for (int round = 0; round < 2; ++round) {
        linked = glCalls().programsLinked;
        use.set("taps", 3).set("fancy", false);
        EXPECT_PICTURE(frame(), vec4(3));
        use.set("taps", 5).set("fancy", true);
        EXPECT_PICTURE(frame(), {5, 9, 5, 5});
    }
    EXPECT_EQ(glCalls().programsLinked, linked);
}

TEST_P(Structure, TechniquesAreChosenByDeviceThenQuality) {
    add(R"({"techniques": [
        {"extensions": ["GL_NONE_such"], "quality": "high", "steps": [{"clear": [9, 9, 9, 9]}]},
        {"quality": "high", "description": "Costly", "targets": {"t": {}},
         "steps": [{"clear": [1, 0, 0, 1], "target": "t"}, {"copy": "t"}]},
        {"steps": [{"clear": [0, 1, 0, 1]}]},
        {"quality": "low", "extensions": ["GL_KHR_debug"], "steps": [{"clear": [0, 0, 1, 1]}]}]})");
    for (const auto& [quality, right] : {std::pair{"", green}, {"high", red}, {"low", blue}, {"odd", green}}) {
        view->settings().quality = quality;
        EXPECT_PICTURE(frame(), right) << quality;
    }
    EXPECT_PICTURE(run(R"({"techniques": [{"quality": "a", "steps": [{"clear": [1, 0, 0, 1]}]},
        {"quality": "b", "steps": [{"clear": [0, 1, 0, 1]}]}]})"),
                   red);
    EXPECT_REFUSED(add(R"({"techniques": [{"extensions": ["GL_NONE_such"], "steps": [{"copy": "input"}]}]})"),
                   "GL_NONE_such");
}

TEST_P(Structure, ACompositorBuiltInCppRunsLikeItsFile) {
    CompositorDesc desc;
    desc.params = {{.name = "gain", .initial = 2}};
    desc.targets = {{.name = "small", .scale = {0.5}, .format = Format::Rgba32F}};
    desc.steps = {
        {.shader = "size.frag", .targets = {"small"}},
        {.shader = "gain.frag", .targets = {"small"}},
        {.copy = InputDesc{.from = "small"}, .blend = Blend::add(), .channels = "rg", .repeat = "1 + 1"},
    };
    renderer->define("mine", desc);
    const auto right = [](Pixel p) { return ramp(p) + vec4(8, 6, 0, 0) * 4.0F; };
    view->chain().add("mine");
    EXPECT_PICTURE(frame(), right);
    EXPECT_PICTURE(run(R"({"steps": [{"use": "mine"}]})"), right);
    desc.steps[0].targets = {"smal"};
    EXPECT_REFUSED(renderer->define("wrong", desc), "smal", "did you mean 'small'");
}

TEST_P(Structure, WhatNothingReadsIsNotRun) {
    int calls = 0;
    view->onDraw("unread", [&](const DrawContext&) { ++calls; });
    EXPECT_PICTURE(run(R"({"targets": {"t": {}}, "steps": [
        {"name": "waste", "callback": "unread", "target": "t"}, {"shader": "uv.frag"}]})"),
                   [](Pixel p) { return vec4(p.u, p.v, 0, 1); });
    EXPECT_EQ(sceneDraws, 0);
    EXPECT_EQ(calls, optimised() ? 0 : 1);
    if (optimised()) {
        EXPECT_EQ(renderer->plan().views[0].removed, std::vector<std::string>{"fx1.waste"});
    }
}

TEST_P(Structure, OwnPixelStepsFuseAcrossCompositorsAndUses) {
    renderer->addFile("inner.json", scaleAndAdd);
    add(R"({"space": "srgb", "steps": [{"shader": "gain.frag", "uniforms": {"gain": 0.5}}]})");
    add(R"({"steps": [{"use": "inner.json", "params": {"gain": 3}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return decoded(encoded(ramp(p)) * 0.5F) * 3.0F; });
    EXPECT_EQ(passes().size() == 2, optimised());
    EXPECT_EQ(renderer->stats().passesRun, passes().size());
}

TEST_P(Structure, ThePlanSaysWhyPassesStayApart) {
    add(R"({"targets": {"t": {}}, "steps": [{"name": "first", "shader": "gain.frag", "uniforms": {"gain": 2}, "target": "t"},
        {"name": "second", "shader": "shift.frag"}]})");
    const std::vector<PassReport> all = passes();
    const auto first = std::ranges::find(all, std::vector<std::string>{"fx1.first"}, &PassReport::steps);
    ASSERT_NE(first, all.end());
    EXPECT_EQ(first->size, size);
    EXPECT_EQ(first->outputs.at(0).name, "fx1.t");
    EXPECT_EQ((first + 1)->inputs.at(0).producer, first - all.begin());
    EXPECT_EQ(all.front().kind, "callback");
    EXPECT_EQ(all.back().boundary, "");
    for (std::size_t i = 0; i + 1 < all.size(); ++i) EXPECT_NE(all[i].boundary, "") << i;
    if (optimised()) {
        EXPECT_TRUE(mentions(first->boundary, {"second"}));
    }
    EXPECT_EQ(glCalls().programsLinked, 0U);
}

TEST_P(Structure, TexturesAreSharedAcrossCompositorsAndViews) {
    resize({64, 32});
    const std::string path = save(R"({"targets": {"a": {}, "b": {}}, "steps": [
        {"shader": "shift.frag", "target": "a"}, {"shader": "shift.frag", "target": "b"}, {"shader": "shift.frag"}]})");
    const std::vector<UseDesc> chain(3, {.use = path});
    view->viewport().width = 0.5;
    view->chain().assign(chain);
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}, .chain = chain});
    EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(pixelAt(std::min(p.x % 32 + 9, 31), p.y, {32, 32})); });
    constexpr std::size_t twoColoursAndADepth = std::size_t{32} * 32 * (8 + 8 + 4);
    if (optimised()) {
        EXPECT_LE(renderer->stats().textureBytes, twoColoursAndADepth);
    }
    EXPECT_EQ(renderer->plan().bytes, renderer->stats().textureBytes);
    EXPECT_GE(renderer->plan().declaredBytes, std::size_t{32} * 32 * 8 * 12);
}

TEST_P(Structure, TheSimpleBloomDemoAddsItsGlow) {
    view->onDraw("scene", painting({{1, 0.5, 0.25, 0.5}}));
    view->chain().add("simple_bloom").set("threshold", 0.375).set("intensity", 2);
    for (const Extent each : {Extent{32, 16}, {3, 1}}) {
        resize(each);
        EXPECT_PICTURE(frame(), {1 + 2 * 0.625, 0.5 + 2 * 0.125, 0.25, 0.5}, 4e-3F);
    }
}

} // namespace
} // namespace lacquer::testing
