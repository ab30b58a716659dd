// A view whose scale changes in every frame. Its frames are held against those of a view that is planned for each
// scale.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

class DynamicScale : public Timeline {
protected:
    DynamicScale() {
        resize({40, 24});
        view->onDraw("scene", [this](const DrawContext&) {
            host.paint(rampQuad);
            host.paint({.color = {3, 0, 1, 1}, .area = {0.1, -0.3, 1, 0.7}, .z = -0.5});
        });
    }

    Image frameAt(double scale) {
        view->settings().scale = scale;
        return frame();
    }

    /// The chain gives what it does at each fixed scale. Gives how many plans that took.
    std::size_t plansToAgree(float tolerance = 0.012F) {
        std::vector<Image> fixed;
        fixed.reserve(scales.size());
        view->settings().maxScale = 0;
        for (const double scale : scales) fixed.push_back(frameAt(scale));
        view->settings().maxScale = 1;
        const std::size_t plans = renderer->stats().plansCompiled;
        for (std::size_t at = 0; const double scale : scales) {
            const Image& expected = fixed[at++];
            EXPECT_PICTURE(frameAt(scale), [&](Pixel p) { return expected.at(p.x, p.y); }, tolerance) << scale;
        }
        return renderer->stats().plansCompiled - plans;
    }

    static constexpr std::array scales{0.75, 1.0, 0.3, 0.61, 0.5, 0.9};
};
RUN_IN_EVERY_MODE(DynamicScale);

TEST_P(DynamicScale, EveryWayToSampleFindsThePicture) {
    for (const char* body :
         {"color = texture(source, uv * 1.3 - 0.1);",
          "color = texelFetch(source, textureSize(source, 0) - 1 - ivec2(gl_FragCoord.xy), 0);",
          "color = textureOffset(source, uv, ivec2(3, -2));", "color = textureLod(source, uv + 2.5 * texelSize, 0.0);",
          "color = textureProj(source, vec3(uv.yx, 0.9));",
          "color = vec4(resolution, textureSize(source, 0)) / 40.0;"}) {
        shader("read.frag", body, "uniform vec2 texelSize, resolution;");
        only(R"({"steps": [{"shader": "read.frag"}]})");
        EXPECT_EQ(plansToAgree(), 1U) << body;
    }
}

TEST_P(DynamicScale, TargetsOfEveryKindOfSizeFollowIt) {
    shader("layer.frag", "color = texture(layers, vec3(uv, 1)) + texture(source, uv);",
           "uniform sampler2DArray layers;");
    const std::string inner = save(with(R"({"steps": [$1]})", {draws("width / 10", R"("blend": "add")")}));
    add(with(
        R"json({"let": {"rows": "ceil(half.height / 2)"}, "targets": {"half": {"size": ["ceil(width / 2)", "ceil(height / 2)"]},
        "few": {"size": [3, "rows"]}, "capped": {"scale": "min(1, 10 / height)"}, "pyramid": {"of": "half", "scale": 1, "levels": 2},
        "array": {"layers": 2}, "smooth": {"samples": 4}}, "steps": [
        {"use": "$1", "target": "half"}, {"copy": "half", "target": "few"}, {"copy": "few", "target": "capped"},
        {"copy": "capped", "target": "pyramid[1]"}, {"copy": "input", "target": "array"}, {"callback": "scene", "target": "smooth"},
        {"shader": "layer.frag", "inputs": {"layers": "array", "source": "pyramid[1]"}}, {"copy": "smooth", "rect": [0, 0.5, 0.5, 0.5]}]})json",
        {inner}));
    EXPECT_EQ(plansToAgree(), 1U);
}

TEST_P(DynamicScale, BuiltInEffectsAgree) {
    for (const char* effect : {"ssao", "fxaa", "fog", "outline"}) {
        view->onDraw("scene.normals", painting({blue}));
        view->chain().assign({{effect}});
        EXPECT_EQ(plansToAgree(0.03F), 1U) << effect;
    }
}

TEST_P(DynamicScale, AComputeShaderSeesItThroughItsImagesAndItsFunctions) {
    if (!GLAD_GL_VERSION_4_3) GTEST_SKIP() << "the device has no compute shaders";
    renderer->addFile("mirror.comp", R"(#version 430
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(rgba16f) uniform image2D to;
        uniform sampler2D source, white;
        vec4 mirrored(sampler2D from, vec2 at) { return textureLod(from, 1.0 - at / vec2(textureSize(from, 0)), 0.0); }
        void main() {
            vec2 at = vec2(gl_GlobalInvocationID.xy) + 0.5;
            imageStore(to, ivec2(at), mirrored(source, at) * mirrored(white, at) + at.x / float(imageSize(to).x));
        })");
    add(R"({"images": {"white": {"color": "#ffffff"}}, "steps": [{"compute": "mirror.comp", "inputs": {"white": "white"}}]})");
    EXPECT_EQ(plansToAgree(), 1U);
}

TEST_P(DynamicScale, WhatAPartOfATextureCannotServeGetsAPlanForEachScaleAndSaysWhy) {
    shader("far.frag", "color = textureLod(source, uv + 0.5, 1.0);");
    for (const char* keys : {R"("wrap": "repeat")", R"("mipmaps": true)"}) {
        only(with(R"({"steps": [{"shader": "far.frag", "inputs": {"source": {"from": "input", $1}}}]})", {keys}));
        EXPECT_EQ(plansToAgree(), scales.size()) << keys;
        EXPECT_TRUE(mentions(renderer->plan().views[0].whyOneScale, {"is sampled with"}));
    }
}

TEST_P(DynamicScale, AGatherFindsTheEdge) {
    if (!GLAD_GL_VERSION_4_3) GTEST_SKIP() << "the device may have no textureGather";
    renderer->addFile("gather.frag", "#version 400\nin vec2 uv; out vec4 color; uniform sampler2D source;"
                                     "void main() { color = textureGather(source, uv); }");
    add(R"({"steps": [{"shader": "uv.frag"}, {"shader": "gather.frag"}]})");
    plansToAgree(0.002F);
}

TEST_P(DynamicScale, ADecisionOnTheSizeStillHolds) {
    add(with(R"({"steps": [$1]})", {draws("1", R"("blend": "add", "repeat": "width > 25 ? 2 : 1")")}));
    EXPECT_EQ(plansToAgree(), 2U);
}

TEST_P(DynamicScale, HistoryKeepsItsPictureAndAKeptResultIsDrawnAgain) {
    view->settings().maxScale = 1;
    add(R"({"targets": {"h": {"history": true}, "kept": {}}, "steps": [
        {"shader": "uv.frag", "target": "h", "once": true}, {"shader": "size.frag", "inputs": {"source": "input"}, "target": "kept", "once": true},
        {"shader": "plus.frag", "inputs": {"source": "h"}, "uniforms": {"value": [0, 0, 1, 0]}, "target": "h"},
        {"copy": {"from": "h", "age": 2}}, {"copy": "kept", "channels": "g"}]})");
    for (int count = 0; const double scale : scales) {
        const Image picture = frameAt(scale);
        if (++count < 3) continue;
        EXPECT_NEAR(picture.at(20, 12).r, 0.5125, 0.02) << scale;
        EXPECT_NEAR(picture.at(28, 23).r, 0.7125, 0.02) << scale;
        EXPECT_NEAR(picture.at(39, 23).b, count - 2, 0.02) << scale;
        EXPECT_NEAR(picture.at(39, 23).g, std::floor(24 * scale), 0.05) << scale;
    }
}

TEST_P(DynamicScale, AnUpscalerGivesLaterStepsTheFullSizeWithJitterInRenderedPixels) {
    Rect rendered;
    Rect overlaid;
    glm::vec2 jitter{};
    Extent depth;
    view->onDraw("scene", [&](const DrawContext& at) {
        rendered = at.viewport;
        jitter = at.camera.jitter;
    });
    view->onDraw("scene.velocity", painting({nothing}));
    view->onDraw("hud", [&](const DrawContext& at) {
        overlaid = at.viewport;
        depth = at.inputs[0].used;
    });
    view->chain().add("taa");
    add(R"({"steps": [{"callback": "hud", "inputs": {"depth": "scene.depth"}}]})");
    for (const double most : {0.0, 1.0}) {
        view->settings().maxScale = most;
        view->settings().scale = 0.5;
        renderer->renderFrame({.size = size, .index = 0});
        EXPECT_EQ(rendered, (Rect{0, 0, 20, 12}));
        EXPECT_EQ(overlaid, (Rect{0, 0, 40, 24}));
        EXPECT_EQ(depth, size);
        EXPECT_NEAR(jitter.y, (1 / 3.0 - 0.5) / 12, 1e-6);
    }
}

TEST_P(DynamicScale, CostsNoPlanNoObjectAndNoMemory) {
    view->onDraw("scene.velocity", painting({nothing}));
    view->settings().maxScale = 1;
    view->chain().assign({{"ssao"}, {"trails"}, {"taa"}, {"bloom"}, {"tonemap"}});
    for (int frames = 0; frames < 20; ++frames) frameAt(0.75); // For the histories' textures to take all their turns.
    const Stats before = renderer->stats();
    const std::size_t allocated = allocations();
    for (int frames = 0; frames < 30; ++frames) {
        view->settings().scale = 0.3 + 0.025 * frames; // It ends past the most.
        renderer->renderFrame({.size = size});
    }
    EXPECT_EQ(allocations(), allocated);
    const Stats after = renderer->stats();
    EXPECT_EQ(after.plansCompiled, before.plansCompiled);
    EXPECT_EQ(after.objectsCreated, before.objectsCreated);
    EXPECT_EQ(after.textureBytes, before.textureBytes);
}

TEST_P(DynamicScale, AnExposedTargetFillsItsTexture) {
    view->settings().maxScale = 1;
    const Use& use = add(R"({"targets": {"t": {}}, "steps": [{"shader": "uv.frag", "target": "t"}]})").expose("t");
    frameAt(0.5);
    const Image exposed = renderer->read(use.texture("t"));
    ASSERT_EQ(exposed.size, size);
    EXPECT_NEAR(exposed.at(30, 0).r, 30.5 / 40, 0.01);
}

} // namespace
} // namespace lacquer::testing
