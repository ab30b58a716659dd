// Features that real programs use together.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Combinations = Rig;
RUN_IN_EVERY_MODE(Combinations);

const Quad wall{.color = red, .area = leftHalf, .z = -0.5};

TEST_P(Combinations, GlassIsHiddenByTheSceneHoweverThatIsDrawn) {
    view->onDraw("scene", painting(wall));
    view->onDraw("glass", painting({{0, 0, 1, 0}}));
    add(R"({"steps": [{"callback": "glass", "blend": "add", "depth": {"target": "scene.depth", "write": false}}]})");
    const auto right = [](Pixel p) { return p.x < 4 ? red : vec4(0, 0, 1, 0); };
    EXPECT_PICTURE(frame(), right);
    view->settings().samples = 4;
    EXPECT_PICTURE(frame(), right) << "multisampled";
    view->settings().scale = 2;
    EXPECT_PICTURE(frame(), right) << "scaled";
    view->settings().scale = 1;
    const Extent twice{16, 12};
    view->setScene(
        {host.texture(twice, [](Pixel p) { return p.x < 8 ? red : nothing; }),
         host.texture(twice, [](Pixel p) { return vec4(p.x < 8 ? 0.25 : 1); }, Space::Data, Format::Depth32F)});
    EXPECT_PICTURE(frame(), right) << "from larger textures";
}

TEST_P(Combinations, AnEffectThatDrawsTheSceneItselfLeavesItsDepthToLaterOnes) {
    view->onDraw("scene", painting(wall));
    add(R"({"targets": {"t": {"scale": 0.5}}, "steps": [{"callback": "scene", "target": "t"}, {"copy": "t"}]})");
    add(R"({"steps": [{"shader": "sum.frag", "inputs": {"a": "scene.depth", "b": "scene.depth"}}]})");
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.x < 4 ? 0.5 : 2, 0, 0, 2); });
}

TEST_P(Combinations, AQuadBlendsOntoEverySample) {
    view->onDraw("edge", painting(edgeQuad));
    EXPECT_PICTURE(run(R"({"targets": {"t": {"samples": 4}}, "steps": [
        {"copy": "input", "target": "t"}, {"callback": "edge", "target": "t", "blend": "add"},
        {"shader": "fill.frag", "uniforms": {"value": [2, 2, 2, 2]}, "target": "t", "blend": "multiply"},
        {"shader": "gain.frag", "uniforms": {"gain": 0.5}, "target": "t", "rect": [0, 0, 1, 1]}, {"copy": "t"}]})"),
                   [](Pixel p) { return ramp(p) + edgeCoverage(p); });
}

TEST_P(Combinations, AnSrgbTargetClearsAndBlendsInLinearLight) {
    view->onDraw("grey", painting({vec4(0.125)}));
    EXPECT_PICTURE(run(R"({"targets": {"t": {"format": "srgb8_alpha8"}}, "steps": [
        {"clear": [0.25, 0, 0.125, 0.25], "target": "t"}, {"callback": "grey", "target": "t", "blend": "add"},
        {"shader": "fill.frag", "uniforms": {"value": [0.25, 0.25, 0, 0]}, "target": "t", "blend": "add"},
        {"shader": "shift.frag"}]})"),
                   {0.625, 0.375, 0.25, 0.375}, 8e-3F);
}

TEST_P(Combinations, AConditionOnTimeSwitchesEveryKindOfStep) {
    view->onDraw("wall", painting(wall));
    renderer->addFile("inner.json",
                      R"({"space": "srgb", "steps": [{"shader": "shift.frag"}, {"shader": "shift.frag"}]})");
    shader("two.frag", "color = vec4(1); other = vec4(2);", "layout(location = 1) out vec4 other;");
    for (
        const char* step : {
            R"("callback": "wall", "depth": "z")",
            R"("clear": [0, 1, 0, 1], "rect": [0, 0, 0.5, 0.5])",
            R"("shader": "two.frag", "target": ["output", "t"])",
            R"("shader": "copy.frag", "inputs": {"source": "h"}, "blend": "add", "clear": [1, 1, 0, 0], "target": "t")",
            R"("shader": "plus.frag", "inputs": {"source": "h"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "h")",
            R"("use": "inner.json")",
            R"("repeat": 2, "steps": [{"copy": "input", "target": "t", "blend": "add"}])",
        }) {
        const auto film = [&](const char* condition) {
            Use& use = only(with(R"({"params": {"on": {"type": "bool"}},
                "targets": {"t": {}, "z": {"format": "depth24"}, "h": {"history": true}}, "steps": [
                {"target": [], "depth": {"target": "z", "clear": 0.5}}, {"clear": [0, 0, 1, 0], "target": "t"},
                {"copy": "h", "target": "h"}, {"copy": "input"}, {$1, "if": "$2"},
                {"copy": "t", "blend": "add"}, {"copy": "h", "blend": "add"},
                {"shader": "sum.frag", "inputs": {"a": "output", "b": "z"}}]})",
                                 {step, condition}));
            std::vector<Image> frames;
            for (const int time : {0, 1, 1, 0, 1}) {
                use.set("on", time);
                frames.push_back(frame(time));
            }
            return frames;
        };
        const std::vector<Image> byParam = film("on");
        const std::vector<Image> byTime = film("time");
        EXPECT_FALSE(byParam[0] == byParam[1]) << step;
        for (std::size_t i = 0; i < byParam.size(); ++i)
            EXPECT_PICTURE(
                byTime[i], [&](Pixel p) { return byParam[i].at(p.x, p.y); }, 4e-3F)
                << step << ", frame " << i;
    }
}

TEST_P(Combinations, AConditionOnTheIndexDecidesEachRound) {
    EXPECT_PICTURE(run(R"({"steps": [{"clear": [0, 0, 0, 0]},
        {"shader": "fill.frag", "uniforms": {"value": ["index", 1, 0, 0]}, "blend": "add", "repeat": 5, "if": "index % 2"}]})"),
                   {4, 2, 0, 0});
}

TEST_P(Combinations, AOnceStepKeepsATargetWithoutHistoryBesideOneWithIt) {
    renderer->addFile(
        "pair.frag",
        "out vec4 a, b; uniform float time; void main() { a = vec4(1, 0, 0, 0); b = vec4(0, 2 + time, 0, 0); }");
    add(R"({"targets": {"h": {"history": true}, "t": {}}, "steps": [{"shader": "pair.frag", "target": ["h", "t"], "once": true},
        {"copy": "h"}, {"copy": "t", "blend": "add"}]})");
    for (const int time : {0, 1, 2}) EXPECT_PICTURE(frame(time), {1, 2, 0, 0});
}

TEST_P(Combinations, ARepeatAndASizeCanFollowTime) {
    add(R"({"targets": {"t": {"size": ["time + 1", 1]}}, "steps": [{"shader": "uv.frag", "target": "t"},
        {"shader": "size.frag"}, {"shader": "fill.frag", "uniforms": {"value": [0, 0, 1, 0]}, "blend": "add", "repeat": "time"}]})");
    for (const int time : {0, 2, 1, 2}) EXPECT_PICTURE(frame(time), {time + 1, 1, time, 1});
}

TEST_P(Combinations, ShadowMapsAreDepthLayersDrawnFromACamera) {
    view->settings().cameras["sun"] = {};
    view->onDraw("casters",
                 [&](const DrawContext& at) { host.paint({.z = static_cast<float>(at.layer) * 0.25F - 0.5F}); });
    shader("layers.frag", "color = vec4(texture(map, vec3(uv, 2)).r, 0, 0, 1);", "uniform sampler2DArray map;");
    shader("faces.frag", "color = vec4(texture(map, vec3(0, 1, 0)).r, 0, 0, 1);", "uniform samplerCube map;");
    for (const auto& [layers, reader] : {std::pair{"3", "layers"}, {R"("cube")", "faces"}})
        EXPECT_PICTURE(run(with(R"({"targets": {"map": {"size": [4, 4], "layers": $1, "format": "depth24"}}, "steps": [
            {"callback": "casters", "camera": "sun", "target": [], "depth": "map"},
            {"shader": "$2.frag", "inputs": {"map": "map"}}]})",
                                {layers, reader})),
                       {0.5, 0, 0, 1})
            << reader;
    shader("lit.frag", "color = vec4(texture(map, vec3(uv, uv.x)));", "uniform sampler2DShadow map;");
    EXPECT_PICTURE(run(R"({"targets": {"map": {"format": "depth24"}}, "steps": [
        {"callback": "casters", "target": [], "depth": "map"}, {"shader": "lit.frag", "inputs": {"map": "map"}}]})"),
                   [](Pixel p) { return vec4(p.x < 2); });
}

TEST_P(Combinations, HistoryWorksOnLayersLevelsDepthAndAcrossViews) {
    add(R"({"targets": {"ring": {"layers": 3, "history": true}}, "steps": [
        {"shader": "fill.frag", "uniforms": {"value": ["time", 0, 0, 0]}, "target": "ring[time % 3]"},
        {"copy": "ring[(time + 1) % 3]"}]})");
    for (int time = 1; time < 7; ++time) EXPECT_PICTURE(frame(time), {std::max(time - 2, 0), 0, 0, 0}) << time;

    view->onDraw("scene", [&](const DrawContext& at) { host.paint({.z = static_cast<float>(at.timeSeconds)}); });
    only(R"({"targets": {"z": {"format": "depth32f", "history": true}},
        "steps": [{"shader": "copy.frag", "inputs": {"source": "z"}}, {"copy": "scene.depth", "target": "z"}]})");
    EXPECT_PICTURE(frame(0), red);
    EXPECT_PICTURE(frame(0.5), {0.5, 0, 0, 1});
    EXPECT_PICTURE(frame(0), {0.75, 0, 0, 1});

    const std::string counter =
        save(R"({"targets": {"n": {"size": [1, 1], "scope": "global", "history": true}}, "steps": [
        {"shader": "plus.frag", "inputs": {"source": "n"}, "uniforms": {"value": [1, 0, 0, 0]}, "target": "n"},
        {"copy": "n"}]})");
    view->chain().assign({{.use = counter}});
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}, .chain = {{.use = counter}}});
    for (const int frames : {1, 2, 3}) EXPECT_PICTURE(frame(), {frames, 0, 0, 0});
}

TEST_P(Combinations, APortalIsRenderedTwiceInOneCallback) {
    renderer->settings().restoreState = false;
    RenderTarget& portal = renderer->addTarget({.size = {4, 4}});
    portal.setAutomatic(false);
    RenderView& inner = portal.addView();
    inner.onDraw("scene", [&](const DrawContext& at) { host.paint({{at.camera.position, 1}}); });
    inner.chain().add("shift.frag");
    view->onDraw("scene", [&](const DrawContext&) {
        for (const float left : {-1.0F, 0.0F}) {
            inner.camera().position = {left, 2, 3};
            portal.render();
            host.paint({.color = nothing, .area = {left, -1, left + 1, 1}}, portal.texture());
        }
    });
    EXPECT_PICTURE(frame(), [](Pixel p) { return vec4(p.x < 4 ? -1 : 0, 2, 3, 1); });
}

TEST_P(Combinations, AHostTextureMayChangeUnderItsId) {
    const Texture mine = host.texture(size, ramp);
    RenderTarget& target =
        renderer->addTarget({.name = "mine", .size = size, .format = Format::Rgba32F, .texture = mine.id});
    addView(target, {.chain = {{.use = "shift.frag"}}}, {green});
    add(R"({"images": {"mine": {}}, "steps": [{"copy": "mine"}]})");
    EXPECT_PICTURE(frame(), green);
    glBindTexture(GL_TEXTURE_2D, mine.id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 20, 20, 0, GL_RGBA, GL_FLOAT, nullptr);
    target.resize({20, 20});
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Combinations, AStaticPictureFollowsItsParamsAndItsImage) {
    renderer->addFile("a.exr", encodeImage(pictureOf(size, ramp), "a.exr"));
    Use& use = add(R"({"params": {"gain": {"type": "float", "default": 1}}, "images": {"i": "a.exr"},
        "targets": {"t": {}}, "steps": [{"shader": "gain.frag", "inputs": {"source": "i"}, "target": "t"},
        {"shader": "shift.frag", "target": "t"}, {"shader": "shift.frag", "target": "t"},
        {"shader": "sum.frag", "inputs": {"a": "t", "b": "input"}}]})");
    const auto given = [&](float gain) {
        return [this, gain](Pixel p) { return ramp(p) + gain * ramp(pixelAt(std::min(p.x + 2, 7), p.y, size)); };
    };
    for (const float gain : {1.0F, 1.0F, 3.0F, 3.0F, 1.0F}) {
        use.set("gain", gain);
        EXPECT_PICTURE(frame(), given(gain));
    }
    const Texture video = host.texture(size, ramp);
    renderer->setTexture("video", video);
    use.set("i", "video");
    EXPECT_PICTURE(frame(), given(1));
    const Image black = Image::blank(size, Format::Rgba32F, Space::Linear);
    glBindTexture(GL_TEXTURE_2D, video.id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_FLOAT, black.bytes.data());
    EXPECT_PICTURE(frame(), given(0));
}

TEST_P(Combinations, ListenersMayReloadAndRedefine) {
    CompositorDesc desc{.steps = {{.clear = {1, 0, 0, 1}}}};
    renderer->define("flat", desc);
    view->chain().add("flat");
    renderer->beforeFrame([&] { renderer->reload(); });
    EXPECT_PICTURE(frame(), red);
    desc.steps[0].clear = {0, 1, 0, 1};
    renderer->define("flat", desc);
    EXPECT_PICTURE(frame(), green);

    renderer->beforeFrame({});
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint({blue});
        renderer->addFile("fx1.json", R"({"params": {"a": {"type": "mat4"}}, "steps": [{"clear": [1, 1, 1, 1]}]})");
        renderer->reload();
    });
    only(R"({"steps": [{"shader": "shift.frag"}, {"shader": "gain.frag", "uniforms": {"gain": "time + 2"}}]})");
    EXPECT_PICTURE(frame(), blue * 2.0F);
    EXPECT_PICTURE(frame(), white);
}

TEST_P(Combinations, ABlendedScaledCroppedViewOnAnSrgbScreen) {
    renderer->setScreen({.framebuffer = host.framebuffer()});
    addView(renderer->screen(),
            {.viewport = {0.5, -1, 1, 1.5},
             .samples = 4,
             .scale = 0.5,
             .blend = Blend::over(),
             .chain = {{.use = "shift.frag"}}},
            {{0.25, 0.25, 0.25, 0.5}});
    EXPECT_PICTURE(frame(), [](Pixel p) {
        return p.x >= 4 && p.y < 3 ? glm::mix(encoded(ramp(p)), encoded({0.25, 0.25, 0.25, 1}), 0.5F)
                                   : encoded(ramp(p));
    });
}

} // namespace
} // namespace lacquer::testing
