// Getting a chain ready before its first frame: `prepare`, and loading in the background.

#include "timeline.hpp"

#include <thread>

namespace lacquer::testing {
namespace {

class Background : public Timeline {
protected:
    /// Draws frames until the chain has loaded, and gives their reds.
    std::set<float> redsWhileLoading() {
        std::set<float> reds;
        for (float shown = next(); view->chain().isLoading(); shown = next()) {
            reds.insert(shown);
            std::this_thread::yield();
        }
        return reds;
    }

    static std::string fills(std::string_view red) {
        return with(R"({"steps": [$1]})", {draws(red, R"("name": "fill")")});
    }
};
RUN_IN_EVERY_MODE(Background);

TEST_P(Background, TheOldChainRunsUntilTheNewOneNeedsNothingMore) {
    add(fills("1"));
    next();
    shader("twice.frag", "color = texture(source, uv + 0.5) * factor;");
    const std::string path =
        save(R"({"params": {"factor": {"type": "float", "constant": true}}, "steps": [{"shader": "twice.frag"}]})");
    const std::size_t parsed = renderer->stats().shadersParsed;
    view->chain().assignInBackground({{save(fills("2"))}, {.use = path, .params = {{"factor", 3}}}});
    Stats waiting;
    renderer->beforeFrame([&] { waiting = renderer->stats(); });
    EXPECT_EQ(redsWhileLoading(), std::set{1.0F});
    EXPECT_EQ(renderer->stats().programsCompiled, waiting.programsCompiled);
    EXPECT_EQ(renderer->stats().plansCompiled, waiting.plansCompiled);
    EXPECT_EQ(renderer->stats().shadersParsed, parsed) << "this thread parsed a shader";
    EXPECT_EQ(next(), 6);

    shader("twice.frag", "color = vec4(factor);");
    EXPECT_TRUE(renderer->reload().changed);
    EXPECT_EQ(next(), 3);
}

TEST_P(Background, AFaultIsThrownByAFrameThatStillDrawsTheOldChain) {
    add(fills("1"));
    view->chain().assignInBackground({{save(R"({"steps": [{"shader": "missing.frag"}]})")}});
    EXPECT_REFUSED(redsWhileLoading(), "missing.frag");
    EXPECT_PICTURE(host.read(), vec4(1, 0, 0, 0));
    EXPECT_FALSE(view->chain().isLoading());
    EXPECT_EQ(next(), 1);
}

TEST_P(Background, AFileThatChangesMeanwhileIsReadAgain) {
    shader("edited.frag", "color = vec4(1);");
    const std::size_t plans = renderer->stats().plansCompiled;
    view->chain().assignInBackground({{"edited.frag"}});
    while (renderer->stats().plansCompiled < plans + 2) next(); // The old chain's, and the new one's.
    ASSERT_TRUE(view->chain().isLoading());
    shader("edited.frag", "color = vec4(2);");
    renderer->reload();
    redsWhileLoading();
    EXPECT_EQ(next(), 2);
}

TEST_P(Background, ItGoesOnInATargetThatIsNotDrawn) {
    RenderTarget& idle = renderer->addTarget({.size = {4, 4}});
    idle.setAutomatic(false);
    Chain& chain = idle.addView().chain();
    chain.assignInBackground({{save(fills("2"))}});
    while (chain.isLoading()) next();
    idle.render();
    EXPECT_EQ(renderer->read(idle.texture()).at(0, 0).r, 2);
}

TEST_P(Background, ALaterChainCancelsIt) {
    view->chain().assignInBackground({{"blur"}});
    view->chain().assignInBackground({{save(fills("2"))}});
    redsWhileLoading();
    EXPECT_EQ(next(), 2);
    view->chain().assignInBackground({{"sharpen"}});
    only(fills("3"));
    EXPECT_FALSE(view->chain().isLoading());
    EXPECT_EQ(next(), 3);
}

TEST_P(Background, PreparingCallsNoHostAndChangesNoPixelOrHistory) {
    add(with(R"({"targets": {"h": {"history": true}}, "steps": [$1, {"copy": "input", "channels": "g"}]})",
             {countsIn("h")}));
    EXPECT_EQ(next(2), (Reds{1, 2}));
    host.soil();
    Use& blur = view->chain().add("blur");
    view->prepare();
    EXPECT_PICTURE(host.read(), Host::stale);
    EXPECT_EQ(sceneDraws, 2);
    blur.setEnabled(false);
    EXPECT_EQ(next(), 3);
    const std::size_t linked = glCalls().programsLinked;
    blur.setEnabled(true);
    EXPECT_EQ(next(), 4);
    EXPECT_EQ(glCalls().programsLinked, linked);
}

} // namespace
} // namespace lacquer::testing
