// A long, seeded session of everything that a host does to a renderer.

#include "rig.hpp"

#include <random>

namespace lacquer::testing {
namespace {

constexpr const char* effects[] = {
    R"({"params": {"n": {"type": "int", "default": 1}},
        "steps": [{"shader": "edited.frag"}, {"shader": "shift.frag", "repeat": "n"}]})",
    R"({"params": {"n": {"type": "int"}}, "space": "srgb", "targets": {"output": {"history": true}}, "steps": [
        {"shader": "gain.frag", "inputs": {"source": "output"}, "uniforms": {"gain": "n / 4"}},
        {"copy": "input", "blend": "add"}]})",
    R"({"params": {"n": {"type": "int", "default": 2}}, "targets": {"p": {"scale": 0.5, "levels": "n + 1"}},
        "steps": [{"copy": "input", "target": "p[0]"}, {"mipmaps": "p"}, {"copy": "p[n]", "blend": "multiply"}]})",
    R"({"params": {"n": {"type": "int"}}, "targets": {"t": {"size": [3, 3]}}, "steps": [
        {"shader": "uv.frag", "target": "t", "once": true},
        {"shader": "sum.frag", "inputs": {"a": "t", "b": "scene.depth"}, "blend": "add", "if": "n > 0"}]})",
};

class Soak : public Rig {
protected:
    int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
    static std::string effect(int which) { return "effect" + std::to_string(which) + ".json"; }

    void saveGoodFiles(int edition) {
        shader("edited.frag", with("color = texture(source, uv) * 0.$1;", {std::to_string(5 + edition)}));
        for (int i = 0; const char* json : effects) renderer->addFile(effect(i++), json);
    }

    void changeChain(Chain& chain) {
        if (chain.size() == 0 || (chain.size() < 3 && below(5) == 0)) {
            if (!broken_) chain.insert(below(chain.size() + 1), {.use = effect(below(std::size(effects)))});
            return;
        }
        Use& use = chain.at(below(chain.size()));
        switch (below(7)) {
        case 0: chain.remove(use); break;
        case 1:
        case 2: chain.move(use, below(chain.size())); break;
        case 3: use.setEnabled(!use.enabled()); break;
        default: use.set("n", below(3));
        }
    }

    void changeFiles() {
        broken_ = !broken_ && below(2) == 0;
        if (!broken_)
            saveGoodFiles(below(2));
        else if (below(2) == 0)
            shader("edited.frag", "color = ;");
        else
            renderer->addFile(effect(below(std::size(effects))), R"({"steps": [)");
        const ReloadResult result = renderer->reload();
        EXPECT_TRUE(broken_ || !hasErrors(result.diagnostics));
    }

    void changeSomething() {
        RenderTarget& screen = renderer->screen();
        RenderView& chosen = screen.view(below(screen.viewCount()));
        const int choice = below(32);
        if (choice < 8)
            resize({below(13), below(9)});
        else if (choice < 22)
            changeChain(chosen.chain());
        else if (choice < 24)
            chosen.setActive(!chosen.active());
        else if (choice < 26)
            chosen.settings().samples = below(2) == 0 ? 1 : 4;
        else if (choice < 27)
            changeFiles();
        else if (choice < 29 && screen.viewCount() > 1)
            screen.removeView(chosen);
        else if (screen.viewCount() < 3)
            addView(screen, {.viewport = {below(3) / 4.0, below(3) / 4.0, 0.5, 0.75}});
    }

    /// Ends in a known state, with time for the pool to trim itself.
    Image settle() {
        saveGoodFiles(0);
        renderer->reload();
        resize({12, 8});
        for (std::size_t i = 0; i < renderer->screen().viewCount(); ++i) renderer->screen().view(i).setActive(true);
        for (int i = 0; i < 300; ++i) frame();
        for (std::size_t i = 0; i < renderer->screen().viewCount(); ++i) renderer->screen().view(i).resetHistory();
        frame();
        return frame();
    }

private:
    std::mt19937 random_{2024};
    bool broken_ = false;
};

INSTANTIATE_TEST_SUITE_P(, Soak, ::testing::Values(Mode::Optimised), modeName);

TEST_P(Soak, TwentyThousandFramesEndAsAFreshStartDoes) {
    constexpr int frames = 20'000;
    saveGoodFiles(0);
    struct Total {
        std::size_t objects = 0;
        std::size_t textureBytes = 0;
        std::size_t heapBlocks = 0;
    };
    std::array<Total, 2> halves{};
    for (int i = 0; i < frames && !HasFailure(); ++i) {
        if (below(8) == 0) changeSomething();
        renderer->renderFrame({.size = size, .timeSeconds = i / 60.0});
        Total& total = halves.at(i / (frames / 2));
        total.objects += glCalls().liveObjects.size();
        total.textureBytes += renderer->stats().textureBytes;
        total.heapBlocks += liveBlocks();
    }
    // A steady leak would make the second half's sum three times the first's.
    EXPECT_LE(halves[1].objects, halves[0].objects * 3 / 2);
    EXPECT_LE(halves[1].textureBytes, halves[0].textureBytes * 3 / 2);
    EXPECT_LE(halves[1].heapBlocks, halves[0].heapBlocks * 3 / 2);

    saveGoodFiles(0);
    renderer->reload();
    addView(renderer->screen(), {.viewport = {0, 0, 0.25, 1}, .chain = {{.use = effect(0)}, {.use = effect(1)}}});
    const Image worn = settle();
    const Stats wornStats = renderer->stats();
    LayoutDesc layout;
    for (std::size_t i = 0; i < renderer->screen().viewCount(); ++i)
        layout.views.push_back(renderer->screen().view(i).describe());

    restart();
    renderer->screen().removeView(*view);
    saveGoodFiles(0);
    for (const ViewDesc& desc : layout.views) addView(renderer->screen(), desc);
    const Image fresh = settle();
    EXPECT_GT(fresh.at(1, 4).r, 0.1);
    EXPECT_PICTURE(worn, [&](Pixel p) { return fresh.at(p.x, p.y); }, 0);
    EXPECT_EQ(wornStats.textureBytes, renderer->stats().textureBytes);
    EXPECT_EQ(wornStats.textures, renderer->stats().textures);
}

} // namespace
} // namespace lacquer::testing
