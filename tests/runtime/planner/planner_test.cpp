// What plans hold, as their reports tell it. None of this needs GL.

#include <lacquer/lacquer.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace lacquer {
namespace {

class Planner : public ::testing::Test {
protected:
    Planner() {
        renderer.addFile(
            "own.frag",
            "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = 0.9 * texture(source, uv); }");
        renderer.addFile(
            "wide.frag",
            "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = texture(source, uv * 0.9); }");
    }

    PlanReport plan(const std::string& json, int views = 1) {
        renderer.addFile("fx.json", json);
        for (const RenderTarget* old : renderer.targets()) renderer.removeTarget(*old);
        RenderTarget& target = renderer.addTarget({.size = {100, 100}, .format = Format::Rgba8});
        for (int view = 0; view < views; ++view)
            target.addView({.chain = {{"fx.json"}}}, [](RenderView& added) {
                added.onDraw("scene", [](const DrawContext&) {}, {.depth = false});
            });
        return renderer.plan();
    }

    Renderer renderer{Loader{}};
    static constexpr std::size_t texture = std::size_t{100} * 100 * 8;
};

TEST_F(Planner, FusesOwnPixelReadsAndSaysWhyNotOthers) {
    const PlanReport report = plan(
        R"({"steps": [{"shader": "own.frag"}, {"shader": "own.frag"}, {"shader": "wide.frag"}, {"shader": "own.frag"}]})");
    const std::vector<PassReport>& passes = report.views[0].passes;
    ASSERT_EQ(passes.size(), 3U);
    EXPECT_EQ(passes[1].steps, (std::vector<std::string>{"fx.own", "fx.own"}));
    EXPECT_EQ(passes[1].boundary, "'fx.wide' is not proved to read 'fx.output' only at its own pixel");
    EXPECT_EQ(passes[2].boundary, "");
}

TEST_F(Planner, SharesTexturesByLifetimeAndAcrossViews) {
    const std::string json = R"({"steps": [{"shader": "own.frag"}, {"shader": "wide.frag", "repeat": 9}]})";
    EXPECT_EQ(plan(json).bytes, 2 * texture);
    EXPECT_EQ(plan(json, 5).bytes, 2 * texture);
}

TEST_F(Planner, RemovesWhatNothingReadsAndTheSceneWithIt) {
    const ViewReport view =
        plan(R"({"targets": {"t": {}}, "steps": [{"shader": "wide.frag", "target": "t"}, {"clear": [1, 0, 0, 1]}]})")
            .views[0];
    EXPECT_EQ(view.removed, std::vector<std::string>{"fx.wide"});
    EXPECT_EQ(view.passes.size(), 1U);
}

TEST_F(Planner, WritesAValueThatIsNeededLaterAsASecondOutput) {
    const ViewReport view = plan(R"({"targets": {"a": {"history": true}, "b": {}}, "steps": [
        {"shader": "wide.frag", "inputs": {"source": "a"}, "target": "a"}, {"shader": "own.frag", "target": "b"}, {"shader": "wide.frag"}]})")
                                .views[0];
    ASSERT_EQ(view.passes.size(), 2U);
    EXPECT_EQ(view.passes[0].outputs.size(), 2U);
}

TEST_F(Planner, KeepsWithinTheSamplersAndUniformsOfPlainGl) {
    renderer.addFile("two.frag", "in vec2 uv; out vec4 c; uniform sampler2D source, image; void main() { c = "
                                 "texture(source, uv) + texture(image, uv * 0.5); }");
    std::string images;
    std::string steps;
    for (int index = 0; index < 20; ++index) {
        const std::string name = "\"i" + std::to_string(index) + "\"";
        images += (index > 0 ? "," : "") + name + R"(: {"color": [0, 0, )" + std::to_string(index) + "]}";
        steps += std::string(index > 0 ? "," : "") + R"({"shader": "two.frag", "inputs": {"image": )" + name + "}}";
    }
    std::vector<PassReport> passes =
        plan(R"({"images": {)" + images + R"(}, "steps": [)" + steps + "]}").views[0].passes;
    ASSERT_EQ(passes.size(), 3U);
    EXPECT_EQ(passes[2].inputs.size(), 16U);
    EXPECT_NE(passes[1].boundary.find("16 samplers"), std::string::npos);

    renderer.addFile("table.frag", "in vec2 uv; out vec4 c; uniform sampler2D source; uniform vec4 table[100]; void "
                                   "main() { c = table[int(texture(source, uv).r)]; }");
    passes =
        plan(
            R"({"params": {"table": {"type": "vec4", "length": 100}}, "steps": [{"shader": "table.frag"}, {"shader": "table.frag", "repeat": 2}]})")
            .views[0]
            .passes;
    ASSERT_EQ(passes.size(), 3U);
    EXPECT_NE(passes[1].boundary.find("uniforms"), std::string::npos);
}

TEST_F(Planner, FusesAConditionOnTimeUnlessItCanSkipMore) {
    EXPECT_EQ(
        plan(R"({"steps": [{"shader": "own.frag"}, {"shader": "own.frag", "if": "time > 1"}]})").views[0].passes.size(),
        2U);
    const ViewReport view = plan(R"({"targets": {"t": {"scale": 0.5}}, "steps": [
        {"shader": "wide.frag", "target": "t"}, {"shader": "wide.frag", "if": "time > 1"}]})")
                                .views[0];
    EXPECT_EQ(view.passes[2].boundary, "its condition follows the time");
}

TEST_F(Planner, HoldsLimitsAgainstTheRealSizeAlone) {
    const std::string large =
        R"({"targets": {"t": {"scale": [$, 0.01]}}, "steps": [{"shader": "own.frag", "target": "t"}, {"shader": "own.frag"}]})";
    const auto scaled = [&](const char* scale) { return std::string(large).replace(large.find('$'), 1, scale); };
    EXPECT_EQ(plan(scaled("160")).views[0].passes[1].size, (Extent{16000, 1}));
    EXPECT_THROW(plan(scaled("170")), Error);

    renderer.addFile("two.frag", "out vec4 a, b; void main() { a = b = vec4(1); }");
    EXPECT_NO_THROW(plan(
        R"({"targets": {"t": {"size": [100, 100]}}, "steps": [{"shader": "two.frag", "target": ["output", "t"]}]})"));
    EXPECT_THROW(
        plan(
            R"({"targets": {"t": {"size": [99, 100]}}, "steps": [{"shader": "two.frag", "target": ["output", "t"]}]})"),
        Error);
}

TEST_F(Planner, RefusesADispatchPastTheLimits) {
    renderer.addFile("a.comp", "layout(local_size_x = 8, local_size_y = 8) in; layout(rgba16f) uniform image2D o;"
                               "void main() { imageStore(o, ivec2(0), vec4(1)); }");
    const auto errors = [&](const std::string& groups) {
        renderer.addFile("fx.json", R"({"steps": [{"compute": "a.comp", "groups": )" + groups + "}]}");
        return std::string(Error(renderer.check("fx.json")).what());
    };
    EXPECT_EQ(errors("[4096, 4096]"), "");
    EXPECT_TRUE(errors("[4096, 4097]").ends_with("the limit is 1073741824"));
    EXPECT_TRUE(errors("65536").ends_with("65536 groups along one axis; the limit is 65535"));
}

TEST_F(Planner, PassesOverATechniqueThatNeedsAnExtensionWhichTheDeviceLacks) {
    for (const std::string header : {"#version 400\n", "#version 330\n#extension GL_ARB_texture_gather : enable\n"}) {
        renderer.addFile(
            "gather.frag",
            header +
                "in vec2 uv; out vec4 c; uniform sampler2D source; void main() { c = textureGather(source, uv); }");
        const PlanReport report =
            plan(R"({"techniques": [{"steps": [{"shader": "gather.frag"}]}, {"steps": [{"shader": "own.frag"}]}]})");
        EXPECT_EQ(report.views[0].passes.back().steps.front(), "fx.own") << header;
    }
}

TEST_F(Planner, KeepsASmallTableThatOnlyParamsDecide) {
    renderer.addFile("ramp.frag", "in vec2 uv; out vec4 c; uniform float gain; void main() { c = gain * uv.xxxx; }");
    renderer.addFile("look.frag", "in vec2 uv; out vec4 c; uniform sampler2D source, table; void main() { c = "
                                  "texture(table, texture(source, uv).rg); }");
    const ViewReport view =
        plan(R"({"params": {"gain": {"type": "float"}}, "targets": {"table": {"size": [64, 1]}}, "steps": [
        {"shader": "ramp.frag", "target": "table"}, {"shader": "look.frag", "inputs": {"source": "input", "table": "table"}}]})")
            .views[0];
    ASSERT_EQ(view.passes.size(), 3U);
    EXPECT_TRUE(view.passes[1].cached);
    EXPECT_FALSE(view.passes[2].cached);
}

TEST_F(Planner, FusesTheStepsOfACompositorWhoseConditionFollowsTheTime) {
    renderer.addFile("inner.json", R"({"steps": [{"shader": "wide.frag"}, {"shader": "own.frag", "blend": "add"}]})");
    const ViewReport view = plan(R"({"steps": [{"use": "inner.json", "if": "time > 1"}]})").views[0];
    EXPECT_EQ(view.passes[1].steps, (std::vector<std::string>{"fx.inner.wide", "fx.inner.own", "fx.inner"}));
}

TEST_F(Planner, ListsTheDrawingOfAGlobalTargetUnderTheFirstViewAlone) {
    const std::string json = R"({"targets": {"g": {"scope": "global", "size": [8, 8]}}, "steps": [
        {"name": "draw", "callback": "scene", "target": "g"$}, {"shader": "wide.frag"}]})";
    const auto drawings = [&](const char* condition) {
        std::vector<std::ptrdiff_t> counts;
        for (const ViewReport& view : plan(std::string(json).replace(json.find('$'), 1, condition), 3).views)
            counts.push_back(std::ranges::count(view.passes, "callback", &PassReport::kind));
        return counts;
    };
    EXPECT_EQ(drawings(""), (std::vector<std::ptrdiff_t>{1, 0, 0}));
    EXPECT_EQ(drawings(R"(, "once": true)"), (std::vector<std::ptrdiff_t>{1, 0, 0}));
}

TEST_F(Planner, TellsWhetherAFrameDependsOnEarlierOnes) {
    renderer.addFile("trail.json",
                     R"({"targets": {"output": {"history": true}}, "steps": [{"copy": "input", "blend": "add"}]})");
    renderer.addFile(
        "draws_g.json",
        R"({"targets": {"g": {"scope": "global", "size": [4, 4]}}, "steps": [{"copy": "input", "target": "g"}]})");
    const std::vector<std::pair<const char*, bool>> cases{
        {R"({"targets": {"g": {"scope": "global", "size": [4, 4]}}, "steps": [{"use": "draws_g.json", "if": "time < 1"}, {"copy": "g"}]})",
         true},
        {R"({"steps": [{"shader": "own.frag", "if": "time > 1"}]})", false},
        {R"({"steps": [{"use": "trail.json"}]})", true},
        {R"({"steps": [{"use": "trail.json", "if": "false"}]})", false},
        {R"({"steps": [{"use": "trail.json", "repeat": "time"}]})", true},
        {R"({"steps": [{"shader": "own.frag", "once": true}]})", true},
        {R"({"targets": {"g": {"scope": "global", "size": [4, 4]}}, "steps": [{"copy": "g"}]})", true},
        // Nothing reads its pixels, but `historyValid` could tell.
        {R"({"targets": {"g": {"scope": "global", "size": [4, 4], "history": true}}, "steps": [{"copy": "input", "target": "g"}]})",
         true},
        {R"({"targets": {"g": {"scope": "global", "size": [4, 4]}}, "steps": [{"copy": "input", "target": "g"}, {"copy": "g"}]})",
         false}};
    for (const auto& [json, remembers] : cases) EXPECT_EQ(plan(json).remembers, remembers) << json;
}

TEST_F(Planner, FindsAPlanAgainWhenAUseIsSwitchedBack) {
    plan(R"({"steps": [{"shader": "own.frag"}]})");
    Use& use = renderer.targets()[0]->view(0).chain().at(0);
    for (const bool enabled : {false, true, false, true}) {
        use.setEnabled(enabled);
        EXPECT_EQ(renderer.plan().views[0].passes.size(), enabled ? 2U : 1U);
    }
    EXPECT_EQ(renderer.stats().plansCompiled, 2U);
}

} // namespace
} // namespace lacquer
