// The disk cache of checked compositors and analysed shaders. None of this needs GL.

#include "support/scratch.hpp"

#include <lacquer/lacquer.hpp>

#include <gtest/gtest.h>

namespace lacquer {
namespace {

class Cache : public ::testing::Test {
protected:
    struct Run {
        std::size_t parsed = 0;
        std::string plan;
    };

    Cache() {
        folder.write("tap.glsl", "#define AT uv\n");
        folder.write("tap.frag", "#include \"tap.glsl\"\nin vec2 uv; out vec4 c; uniform sampler2D source;\n"
                                 "void main() { c = float(K) * texture(source, AT); }");
        folder.write("inner.json", R"({"params": {"K": {"type": "int", "constant": true, "default": 1}},
            "steps": [{"shader": "tap.frag"}, {"shader": "tap.frag"}]})");
        folder.write("fx.json", R"({"steps": [{"use": "inner.json", "params": {"K": 2}}, {"use": "invert"}]})");
    }

    /// In a new renderer, as a new process would.
    Run run(const std::string& compositor, bool cached = true) const {
        Renderer renderer{Loader{}, {.cacheFolder = cached ? folder.path("cache") : ""}};
        renderer.addTarget({.size = {32, 18}}).addView({.chain = {{compositor}}}, [](RenderView& view) {
            for (const char* name : {"scene", "scene.normals", "scene.velocity"}) view.onDraw(name, [](const auto&) {});
        });
        std::string plan = renderer.tracePlans();
        return {renderer.stats().shadersParsed, std::move(plan)};
    }

    testing::Scratch folder;
    std::string fx = folder.path("fx.json");
};

TEST_F(Cache, AWarmOneParsesNoShaderAndGivesTheSamePlan) {
    for (const std::string& compositor : {std::string("cinematic"), fx}) {
        const Run cold = run(compositor);
        const Run warm = run(compositor);
        EXPECT_GT(cold.parsed, 0U) << compositor;
        EXPECT_EQ(warm.parsed, 0U) << compositor;
        EXPECT_EQ(warm.plan, cold.plan) << compositor;
    }
}

TEST_F(Cache, AnyFileThatACompositorIsMadeFromOutdatesIt) {
    const std::vector<std::pair<const char*, const char*>> edits{
        {"tap.glsl", "#define AT 0.5 * uv\n"},
        {"inner.json", R"({"params": {"K": {"type": "int", "constant": true}}, "steps": [{"shader": "tap.frag"}]})"},
        {"fx.json",
         R"({"steps": [{"shader": "demo/bright.frag", "uniforms": {"threshold": 0.5}}, {"use": "invert"}]})"},
        // A file that now stands beside it hides the built-in one.
        {"demo/bright.frag", "in vec2 uv; out vec4 c; uniform float threshold; void main() { c = vec4(threshold); }"}};
    std::string before = run(fx).plan;
    for (const auto& [name, text] : edits) {
        folder.write(name, text);
        const std::string now = run(fx).plan;
        EXPECT_NE(now, before) << name;
        EXPECT_EQ(now, run(fx, false).plan) << name;
        before = now;
    }
}

TEST_F(Cache, WhatCameFromItIsStillReloaded) {
    run(fx);
    Renderer renderer{Loader{}, {.cacheFolder = folder.path("cache")}};
    renderer.screen().addView().chain().add(fx);
    ASSERT_EQ(renderer.stats().shadersParsed, 0U);
    folder.write("tap.glsl", "#define AT nowhere.xy\n");
    EXPECT_TRUE(hasErrors(renderer.reload().diagnostics));
}

TEST_F(Cache, ItKeepsWarningsAndIgnoresDamage) {
    const std::string idle =
        folder.write("idle.json", R"({"params": {"p": {"type": "int"}}, "steps": [{"use": "invert"}]})");
    const auto check = [&] { return Renderer{Loader{}, {.cacheFolder = folder.path("cache")}}.check(idle); };
    const Diagnostics cold = check();
    ASSERT_EQ(cold.size(), 1U);
    EXPECT_EQ(check(), cold);
    for (const auto& entry : std::filesystem::directory_iterator(pathFromUtf8(folder.path("cache"))))
        std::filesystem::resize_file(entry, entry.file_size() - 9);
    EXPECT_EQ(check(), cold);
}

TEST_F(Cache, AnImportIsKeptWithItsGeneratedFilesUntilOneOfItsSourcesChanges) {
    folder.write("ink.glsl", "vec4 ink() { return IMG_THIS_PIXEL(card); }");
    folder.write("fade.fs", R"(/*{"INPUTS": [{"NAME": "card", "TYPE": "image"}]}*/
        #include "ink.glsl"
        void main() { gl_FragColor = ink(); })");
    const std::string user = folder.write("user.json", R"({"steps": [{"use": "fade.fs"}]})");
    const Run cold = run(user);
    const Run warm = run(user); // Its plan needs the test card, which is generated.
    EXPECT_GT(cold.parsed, 0U);
    EXPECT_EQ(warm.parsed, 0U);
    EXPECT_EQ(warm.plan, cold.plan);
    folder.write("ink.glsl", "vec4 ink() { return vec4(1); }");
    EXPECT_NE(run(user).plan, cold.plan);
    EXPECT_EQ(run(user).plan, run(user, false).plan);
}

} // namespace
} // namespace lacquer
