// Changing a chain while it runs, what that compiles, listeners, and reloading.

#include "rig.hpp"

#include <support/scratch.hpp>

#include <algorithm>
#include <map>

namespace lacquer::testing {
namespace {

using Chains = Rig;
RUN_IN_EVERY_MODE(Chains);

constexpr const char* times = R"({"params": {"gain": {"type": "float", "default": 2}},
    "steps": [{"shader": "gain.frag"}]})";
constexpr const char* plusOne = R"({"steps": [{"shader": "plus.frag", "uniforms": {"value": [1, 1, 1, 1]}}]})";

Formula rampTimes(float gain, float offset = 0) {
    return [=](Pixel p) { return ramp(p) * gain + offset; };
}

/// What has been compiled so far, by the library's count and by GL's.
std::array<std::size_t, 3> compiled(const Renderer& renderer) {
    return {renderer.stats().plansCompiled, renderer.stats().programsCompiled, glCalls().programsLinked};
}

TEST_P(Chains, OrderIsExplicit) {
    Chain& chain = view->chain();
    Use& gain = add(times);
    Use& plus = chain.insert(0, {.use = save(plusOne), .name = "lift"});
    EXPECT_PICTURE(frame(), rampTimes(2, 2));
    chain.move(plus, 1);
    EXPECT_PICTURE(frame(), rampTimes(2, 1));
    EXPECT_EQ(&chain.at(0), &gain);
    EXPECT_EQ(chain.find("lift"), &plus);
    EXPECT_EQ(chain.find("fx2"), nullptr);
    gain.setEnabled(false);
    EXPECT_PICTURE(frame(), rampTimes(1, 1));
    gain.setEnabled(true);
    chain.remove(plus);
    EXPECT_PICTURE(frame(), rampTimes(2));
    chain.assign({{.use = "fx1.json", .params = {{"gain", 3}}}, {.use = "fx2.json", .enabled = false}});
    EXPECT_PICTURE(frame(), rampTimes(3));
    EXPECT_EQ(view->describe().chain.size(), 2U);
    EXPECT_REFUSED(chain.at(2), "only 2");
}

TEST_P(Chains, AParamBelongsToOneUseInOneView) {
    const std::string path = save(times);
    view->chain().add(path).set("gain", 3);
    view->chain().add(path);
    addView(renderer->screen(), {.viewport = {0, 0, 1, 0.5}, .chain = {{.use = path}}}, {white});
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.y < 3 ? vec4(2) : ramp(p) * 6.0F; });
    EXPECT_EQ(view->chain().at(0).compositor().params[0].initial, Value(2));
}

TEST_P(Chains, AFailedLoadLeavesTheChainAsItWas) {
    add(times).set("gain", 3);
    frame();
    const auto before = compiled(*renderer);
    EXPECT_REFUSED(add(R"({"steps": [{"shader": "absent.frag"}]})"), "absent.frag");
    EXPECT_REFUSED(view->chain().add("simple_blom"), "did you mean 'simple_bloom'");
    EXPECT_REFUSED(view->chain().add({.use = "fx1.json", .params = {{"gian", 1}}}), "gian");
    EXPECT_REFUSED(view->chain().assign({{.use = save(plusOne)}, {.use = "absent.json"}}), "absent.json");
    EXPECT_PICTURE(frame(), rampTimes(3));
    EXPECT_EQ(compiled(*renderer), before);
}

TEST_P(Chains, AParamThatOnlySetsUniformsCompilesNothing) {
    Use& use = add(times);
    frame();
    const auto before = compiled(*renderer);
    EXPECT_EQ(before[1], before[2]);
    for (const float gain : {0.0F, 1.0F, 5.0F}) {
        use.set("gain", gain);
        EXPECT_PICTURE(frame(), rampTimes(gain));
    }
    EXPECT_EQ(compiled(*renderer), before);
}

constexpr const char* variants =
    R"({"params": {"lift": {"type": "bool"}, "n": {"type": "int", "default": 1}}, "steps": [
    {"shader": "gain.frag", "uniforms": {"gain": 2}, "inputs": {"source": "output"}, "repeat": "n"},
    {"shader": "plus.frag", "uniforms": {"value": [1, 1, 1, 1]}, "if": "lift"}]})";

TEST_P(Chains, EachVariantCompilesOnce) {
    Use& use = add(variants);
    std::array<std::size_t, 3> before{};
    for (int round = 0; round < 2; ++round) {
        before = compiled(*renderer);
        for (const int n : {1, 2})
            for (const bool lift : {false, true}) {
                use.set("n", n).set("lift", lift);
                EXPECT_PICTURE(frame(), rampTimes(n == 1 ? 2 : 4, lift ? 1 : 0));
            }
    }
    EXPECT_EQ(compiled(*renderer), before);
}

TEST_P(Chains, APreparedSwitchLinksNothingHoweverLateItComes) {
    add(times);
    Use& use = add(plusOne);
    view->prepare();
    use.setEnabled(false);
    view->prepare();
    const std::size_t before = glCalls().programsLinked;
    for (int i = 0; i < 1000; ++i) frame();
    use.setEnabled(true);
    EXPECT_PICTURE(frame(), rampTimes(2, 1));
    use.setEnabled(false);
    EXPECT_PICTURE(frame(), rampTimes(2));
    EXPECT_EQ(glCalls().programsLinked, before);
}

TEST_P(Chains, APreparedVariantNeverHitches) {
    Use& use = add(variants);
    frame();
    use.set("lift", true);
    view->prepare();
    use.set("lift", false);
    const auto before = compiled(*renderer);
    EXPECT_PICTURE(frame(), rampTimes(2));
    use.set("lift", true);
    EXPECT_PICTURE(frame(), rampTimes(2, 1));
    EXPECT_EQ(compiled(*renderer), before);
}

TEST_P(Chains, AConditionOnTimeCompilesNothingAfterTheFirstFrame) {
    add(R"j({"steps": [{"shader": "gain.frag", "uniforms": {"gain": 2}, "if": "floor(time) % 2"},
        {"shader": "plus.frag", "uniforms": {"value": [1, 1, 1, 1]}, "if": "time > 100"}]})j");
    EXPECT_PICTURE(frame(0), ramp);
    const auto before = compiled(*renderer);
    EXPECT_PICTURE(frame(1), rampTimes(2));
    EXPECT_PICTURE(frame(102), rampTimes(1, 1));
    EXPECT_PICTURE(frame(103), rampTimes(2, 1));
    EXPECT_EQ(compiled(*renderer), before);
}

TEST_P(Chains, ResizingAndASecondViewLinkNoProgram) {
    const std::string path = save(times);
    view->chain().add(path);
    frame();
    const std::size_t before = glCalls().programsLinked;
    resize({31, 17});
    addView(renderer->screen(), {.chain = {{.use = path}}});
    EXPECT_PICTURE(frame(), rampTimes(2));
    EXPECT_EQ(glCalls().programsLinked, before);
}

TEST_P(Chains, ADisabledUseCostsNothing) {
    add(times);
    frame();
    const Stats alone = renderer->stats();
    Use& heavy = add(R"({"targets": {"t": {"size": [64, 64], "history": true}},
        "steps": [{"shader": "shift.frag", "inputs": {"source": "t"}, "target": "t"}, {"copy": "t", "blend": "add"}]})");
    frame();
    EXPECT_GT(renderer->stats().textureBytes, alone.textureBytes);
    heavy.setEnabled(false);
    for (int i = 0; i < 300; ++i) frame();
    EXPECT_EQ(renderer->stats().passesRun, alone.passesRun);
    EXPECT_EQ(renderer->stats().textureBytes, alone.textureBytes);
}

TEST_P(Chains, ThePoolTrimsItselfWhileAWindowIsDragged) {
    view->chain().add("simple_bloom");
    resize({64, 64});
    frame();
    const Stats large = renderer->stats();
    for (int side = 1; side <= 64; ++side) {
        resize({side, 64});
        frame();
        ASSERT_LE(renderer->stats().textureBytes, 4 * large.textureBytes) << side;
    }
    for (int i = 0; i < 300; ++i) frame();
    EXPECT_EQ(renderer->stats().textureBytes, large.textureBytes);
    EXPECT_EQ(renderer->stats().framebuffers, large.framebuffers);
}

TEST_P(Chains, RebuildingTakesWorkInProportionToLength) {
    const std::string path = save(R"({"steps": [{"shader": "shift.frag"}]})");
    const auto work = [&](std::size_t length) {
        view->chain().assign(std::vector<UseDesc>(length, {.use = path}));
        (void)renderer->plan();
        resize({size.width + 1, size.height});
        const std::size_t before = allocations();
        (void)renderer->plan();
        return allocations() - before;
    };
    const std::size_t brief = work(25);
    EXPECT_LT(work(200), 10 * brief);
}

TEST_P(Chains, ListenersRunInOrder) {
    std::string log;
    renderer->beforeFrame([&] { log += "(frame "; });
    renderer->afterFrame([&] { log += ")"; });
    view->beforeView([&](RenderView& which) { log += &which == view ? "(view " : "?"; });
    view->afterView([&](RenderView&) { log += ")"; });
    view->onDraw("scene", [&](const DrawContext&) { log += "scene "; });
    add(R"({"steps": [{"name": "slide", "shader": "shift.frag", "inputs": {"source": "output"}, "repeat": 2}]})")
        .beforeStep("slide", [&](StepEvent& step) { log += "(" + std::to_string(step.index()); })
        .afterStep("slide", [&](StepEvent&) { log += ")"; });
    frame();
    EXPECT_EQ(log, "(frame (view scene (0)(1)))");
}

TEST_P(Chains, AListenerMayRemoveItselfWhileItRuns) {
    int runs = 0;
    const auto once = [&](const std::function<void()>& remove) {
        return [&runs, remove, captured = std::make_shared<int>()](auto&...) {
            ++runs;
            const std::weak_ptr<int> watched = captured;
            remove();
            EXPECT_FALSE(watched.expired()) << "the listener was destroyed while it ran";
        };
    };
    Use& use = add(times);
    renderer->beforeFrame(once([&] { renderer->beforeFrame({}); }));
    renderer->afterFrame(once([&] { renderer->afterFrame({}); }));
    view->beforeView(once([&] { view->beforeView({}); }));
    view->afterView(once([&] { view->afterView({}); }));
    use.beforeStep("gain", once([&] { use.beforeStep("gain", {}); }));
    use.afterStep("gain", once([&] { use.afterStep("gain", {}); }));
    for (int i = 0; i < 2; ++i) EXPECT_PICTURE(frame(), rampTimes(2));
    EXPECT_EQ(runs, 6);
}

TEST_P(Chains, AStepListenerSetsUniformsForOneRun) {
    Use& use =
        add(R"({"steps": [{"shader": "gain.frag", "uniforms": {"gain": 1}, "inputs": {"source": "output"}, "repeat": 2},
        {"name": "other", "shader": "gain.frag", "uniforms": {"gain": 0.5}}]})");
    bool meddle = true;
    use.beforeStep("gain", [&](StepEvent& step) {
        if (meddle) step.set("gain", 2 + step.index());
        EXPECT_REFUSED(step.set("gian", 1), "gian");
        EXPECT_REFUSED(step.set("gain", {1, 2}), "gain");
    });
    EXPECT_PICTURE(frame(), rampTimes(3));
    meddle = false;
    EXPECT_PICTURE(frame(), rampTimes(0.5));
    meddle = true;
    use.beforeStep("gain", {});
    EXPECT_PICTURE(frame(), rampTimes(0.5));
    EXPECT_REFUSED(use.beforeStep("otehr", [](StepEvent&) {}), "did you mean 'other'");
}

TEST_P(Chains, WhatAViewListenerSetsShowsInTheSameFrame) {
    Use& use = add(times);
    view->beforeView([&](RenderView&) { use.set("gain", 5); });
    EXPECT_PICTURE(frame(), rampTimes(5));
}

TEST_P(Chains, ChangesMadeDuringAFrameShowFromTheNext) {
    Use* doomed = &add(times);
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint(rampQuad);
        if (doomed == nullptr) return;
        view->chain().remove(*std::exchange(doomed, nullptr));
        add(plusOne);
    });
    EXPECT_PICTURE(frame(), rampTimes(2));
    EXPECT_PICTURE(frame(), rampTimes(1, 1));
}

TEST_P(Chains, AnInspectorSeesEveryStep) {
    add(variants).set("n", 2);
    std::map<std::string, Image> seen;
    view->inspect([&](const StepResult& result) {
        if (result.texture.format < Format::Depth16) seen[std::string(result.step)] = renderer->read(result.texture);
        glEnable(GL_RASTERIZER_DISCARD);
    });
    EXPECT_PICTURE(frame(), rampTimes(4));
    EXPECT_PICTURE(seen["scene"], ramp);
    EXPECT_PICTURE(seen["fx1.gain#0"], rampTimes(2));
    EXPECT_PICTURE(seen["fx1.gain#1"], rampTimes(4));
}

TEST_P(Chains, TimingFillsThePlan) {
    add(times);
    EXPECT_EQ(passes().back().milliseconds, -1);
    renderer->settings().timing = true;
    for (int i = 0; i < 12; ++i) EXPECT_PICTURE(frame(), rampTimes(2));
    if (context::isEs())
        EXPECT_EQ(passes().back().milliseconds, -1) << "OpenGL ES has no timer queries";
    else
        EXPECT_GE(passes().back().milliseconds, 0);
}

TEST_P(Chains, ReloadKeepsParamsAndHistory) {
    const char* trail = R"({"params": {"gain": {"type": "float"} $1}, "targets": {"output": {"history": true}},
        "steps": [{"shader": "tinted.frag", "blend": "add"}]})";
    renderer->addFile("tint.glsl", "const vec4 tint = vec4(1, 0, 0, 0);");
    shader("tinted.frag", "color = tint * gain;", "#include \"tint.glsl\"\nuniform float gain;");
    Use& use = add(with(trail, {""})).set("gain", 2);
    EXPECT_PICTURE(frame(), {2, 0, 0, 0});
    shader("unrelated.frag", "oops");
    EXPECT_FALSE(renderer->reload().changed);

    renderer->addFile("tint.glsl", "const vec4 tint = vec4(0, 1, 0, 0);");
    EXPECT_TRUE(renderer->reload().changed);
    EXPECT_PICTURE(frame(), {2, 2, 0, 0});

    renderer->addFile("fx1.json", with(trail, {R"(, "more": {"type": "int", "default": 4})"}));
    EXPECT_FALSE(hasErrors(renderer->reload().diagnostics));
    EXPECT_PICTURE(frame(), {2, 4, 0, 0});
    EXPECT_EQ(use.get("more"), Value(4));
    EXPECT_FALSE(renderer->reload().changed);
}

TEST_P(Chains, ABrokenSaveKeepsTheLastGoodOneRunning) {
    Use& use = add(times);
    shader("gain.frag", "color = oops;");
    const ReloadResult broken = renderer->reload();
    ASSERT_TRUE(hasErrors(broken.diagnostics));
    EXPECT_TRUE(mentions(broken.diagnostics[0].text(), {"gain.frag:6", "oops"}));
    EXPECT_FALSE(renderer->reload().changed);
    resize({5, 5});
    use.set("gain", 3);
    EXPECT_PICTURE(frame(), rampTimes(3));

    shader("gain.frag", "color = vec4(gain);", "uniform float gain;");
    EXPECT_EQ(renderer->reload().diagnostics, Diagnostics{});
    EXPECT_PICTURE(frame(), vec4(3));

    for (const char* bad : {"{", R"({"steps": [{"callback": "absent"}]})", R"({"steps": [{"shader": "new.frag"}]})"}) {
        renderer->addFile("fx1.json", bad);
        EXPECT_TRUE(hasErrors(renderer->reload().diagnostics)) << bad;
        EXPECT_PICTURE(frame(), vec4(3)) << bad;
    }
    shader("new.frag", "color = vec4(7);");
    EXPECT_TRUE(renderer->reload().changed) << "the missing file has appeared";
    EXPECT_PICTURE(frame(), vec4(7));
}

TEST_P(Chains, ReloadDropsAValueThatNoLongerFits) {
    add(times).set("gain", 9);
    renderer->addFile("fx1.json", R"({"params": {"gain": {"type": "vec4", "default": [0, 1, 0, 1]}},
        "steps": [{"shader": "fill.frag", "uniforms": {"value": "gain"}}]})");
    renderer->reload();
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Chains, ReloadSeesPicturesOnDisk) {
    const Scratch folder;
    const auto draw = [&](Extent extent, vec4 color) {
        saveImage(pictureOf(extent, [&](Pixel) { return color; }), folder.path("图.png"));
    };
    draw({1, 1}, red);
    view->chain().add(folder.write("fx.json", R"({"images": {"i": "图.png"}, "steps": [{"copy": "i"}]})"));
    EXPECT_PICTURE(frame(), red);
    draw({40, 40}, green);
    EXPECT_TRUE(renderer->reload().changed);
    EXPECT_PICTURE(frame(), green);
}

TEST_P(Chains, ACacheFolderSavesTheNextRunFromCompiling) {
    GLint formats = 0;
    if (GLAD_GL_VERSION_4_1 || context::isEs()) glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    const Scratch folder;
    const auto start = [&] {
        restart({.cacheFolder = folder.path()});
        add(times);
        EXPECT_PICTURE(frame(), rampTimes(2));
        return renderer->stats();
    };
    const Stats cold = start();
    EXPECT_EQ(start().programsLoaded, formats > 0 ? cold.programsCompiled : 0);
    for (const auto& file : std::filesystem::recursive_directory_iterator(pathFromUtf8(folder.path())))
        if (file.is_regular_file()) std::filesystem::resize_file(file, file.file_size() / 2);
    EXPECT_EQ(start().programsCompiled, cold.programsCompiled) << "damaged entries are compiled again";
}

} // namespace
} // namespace lacquer::testing
