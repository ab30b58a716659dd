// Other programs' effects, as a host loads them. None of this needs GL.

#include <lacquer/import.hpp>
#include <lacquer/lacquer.hpp>

#include <gtest/gtest.h>

namespace lacquer {
namespace {

struct FilesInMemory : FileSystem {
    std::map<std::string, std::string> files;

    std::optional<std::string> read(const std::string& path, std::size_t /*limit*/) override {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    }
    std::uint64_t stamp(const std::string& path) override {
        return files.contains(path) ? std::hash<std::string>{}(files.at(path)) : 0;
    }
};

class Imports : public ::testing::Test {
protected:
    Imports() {
        host->files["fx/tint.fs"] = R"(/*{"INPUTS": [{"NAME": "amount", "TYPE": "float"}]}*/
            #include "ink.glsl"
            void main() { gl_FragColor = amount * ink; })";
        host->files["fx/ink.glsl"] = "vec4 ink = vec4(1);";
    }

    std::shared_ptr<FilesInMemory> host = std::make_shared<FilesInMemory>();
    Renderer renderer{Loader{}, {.files = host}};
};

TEST_F(Imports, AChainReloadsWithEachFileThatTheEffectNeedsAndKeepsItsParams) {
    Use& use = renderer.screen().addView().chain().add("fx/tint.fs");
    use.set("amount", 0.25);
    host->files["fx/other.glsl"] = "";
    EXPECT_FALSE(renderer.reload().changed);

    host->files["fx/ink.glsl"] = "\nvec4 ink = nothing;";
    const ReloadResult broken = renderer.reload();
    ASSERT_TRUE(hasErrors(broken.diagnostics));
    EXPECT_EQ(broken.diagnostics[0].where, (Location{"fx/ink.glsl", 2}));

    host->files["fx/ink.glsl"] = "vec4 ink = vec4(0.5);";
    EXPECT_TRUE(renderer.reload().diagnostics.empty());
    EXPECT_EQ(use.get("amount").number(), 0.25);

    host->files["fx/tint.vs"] = "void main() { isf_vertShaderInit(); }";
    EXPECT_TRUE(renderer.reload().changed);
    EXPECT_FALSE(use.compositor().steps[0].vertex.empty());
}

TEST_F(Imports, AShaderThatAnEditLeavesAsItWasIsNotParsedAgain) {
    const std::shared_ptr<const CompositorDesc> inUse = renderer.loadCompositor("fx/tint.fs");
    const std::size_t parsed = renderer.stats().shadersParsed;
    host->files["fx/tint.fs"].insert(3, R"("DESCRIPTION": "New", )");
    EXPECT_EQ(renderer.loadCompositor("fx/tint.fs")->description, "New");
    EXPECT_EQ(renderer.stats().shadersParsed, parsed);
}

TEST_F(Imports, AnOgreScriptFindsWhatLiesBesideIt) {
    renderer.addFile("ogre/dim.compositor",
                     "compositor Dim { technique { target_output { pass render_quad { material Dim } } } }");
    renderer.addFile("ogre/dim.material", "fragment_program Dim glsl { source dim.frag }\n"
                                          "material Dim { technique { pass { fragment_program_ref Dim {} } } }");
    renderer.addFile("ogre/dim.frag", "\nvoid main() { gl_FragColor = dim; }");
    const Diagnostics found = renderer.check("ogre/dim.compositor");
    ASSERT_TRUE(hasErrors(found));
    EXPECT_EQ(found.back().where, (Location{"ogre/dim.frag", 2})) << found.back().text();
}

TEST_F(Imports, NeighbouringMpvShadersFollowTheirOwnParamsSwitchesAndFiles) {
    const auto file = [](const std::string& name, const std::string& stage) {
        return "//!PARAM on\n//!TYPE int\n1\n//!DESC " + name + "\n//!HOOK " + stage +
               "\n//!BIND HOOKED\n//!WHEN on\nvec4 hook() { return HOOKED_texOff(1); }";
    };
    host->files["a.hook"] = file("pass A", "OUTPUT");
    host->files["b.hook"] = file("pass B", "MAIN");
    renderer.screen().resize({8, 8});
    RenderView& view = renderer.screen().addView();
    view.onDraw("scene", [](const DrawContext&) {});
    Use& first = view.chain().add("a.hook");
    Use& second = view.chain().add("b.hook");
    const auto order = [&] {
        const PlanReport plan = renderer.plan();
        std::string letters;
        for (const PassReport& pass : plan.views[0].passes)
            for (const std::string& step : pass.steps)
                if (step.find(".pass ") != std::string::npos) letters += step.back();
        return letters;
    };
    EXPECT_EQ(order(), "BA");
    second.set("on", 0);
    EXPECT_EQ(order(), "A");
    second.set("on", 1);
    first.setEnabled(false);
    EXPECT_EQ(order(), "B");
    first.setEnabled(true);

    host->files["b.hook"] = file("pass C", "MAIN");
    EXPECT_TRUE(renderer.reload().changed);
    EXPECT_EQ(order(), "CA");
    host->files["b.hook"] = "//!HOOK MAIN\n//!BROKEN";
    EXPECT_TRUE(hasErrors(renderer.reload().diagnostics));
    renderer.screen().resize({9, 9});
    EXPECT_EQ(order(), "CA");
}

TEST_F(Imports, WhatIsWrittenOutNeedsNoneOfTheOriginals) {
    EXPECT_EQ(importedSources("fx/tint.fs", *host), (std::vector<std::string>{"fx/tint.fs", "fx/ink.glsl"}));
    const Imported imported = importEffect({.file = "fx/tint.fs", .output = "tint.json", .files = host});
    host->files = imported.files;
    EXPECT_TRUE(renderer.check(imported.main).empty());
}

} // namespace
} // namespace lacquer
