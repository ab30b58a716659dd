// Long runs, after which the renderer holds exactly what it held before.
//
// A renderer grows at first, as it keeps up to 256 programs that no plan uses. So a test compares two moments at which
// that cache stands alike, and can then allow no growth at all.

#include "rig.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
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

constexpr std::pair<GLenum, const char*> objectKinds[] = {
    {GL_TEXTURE, "textures"}, {GL_FRAMEBUFFER, "framebuffers"}, {GL_RENDERBUFFER, "renderbuffers"},
    {GL_BUFFER, "buffers"},   {GL_SAMPLER, "samplers"},         {GL_VERTEX_ARRAY, "vertex arrays"},
    {GL_QUERY, "queries"},    {GL_PROGRAM, "programs"},         {GL_SHADER, "shaders"},
};

/// Taking these allocates nothing.
struct Holdings {
    Heap heap;
    std::size_t textureBytes = 0;
    std::array<std::ptrdiff_t, std::size(objectKinds)> objects{};
};

void expectNoGrowth(const Holdings& before, const Holdings& after) {
    for (std::size_t at = 0; at < before.objects.size(); ++at)
        EXPECT_EQ(after.objects[at], before.objects[at]) << objectKinds[at].second;
    EXPECT_EQ(after.textureBytes, before.textureBytes);
    EXPECT_LE(after.heap.blocks, before.heap.blocks);
    constexpr std::size_t longerNames = 16; // The driver numbers its shaders.
    EXPECT_LE(after.heap.bytes, before.heap.bytes + longerNames);
}

class Soak : public Rig {
protected:
    static std::string effect(int which) { return "effect" + std::to_string(which) + ".json"; }

    [[nodiscard]] Holdings holdings() const {
        Holdings held{liveHeap(), renderer->stats().textureBytes};
        for (std::size_t at = 0; at < held.objects.size(); ++at)
            held.objects[at] = std::ranges::count(glCalls().liveObjects, objectKinds[at].first,
                                                  [](const auto& object) { return object.first; });
        return held;
    }

    void saveGoodFiles(int edition) {
        shader("edited.frag", with("color = texture(source, uv) * 0.$1;", {std::to_string(5 + edition)}));
        for (int i = 0; const char* json : effects) renderer->addFile(effect(i++), json);
        broken_ = false;
        EXPECT_FALSE(hasErrors(renderer->reload().diagnostics));
    }

    /// Gives the pool time to trim itself, and ends two frames after a camera cut.
    Image settle() {
        resize({12, 8});
        RenderTarget& screen = renderer->screen();
        for (std::size_t i = 0; i < screen.viewCount(); ++i) screen.view(i).setActive(true);
        for (int i = 0; i < 300; ++i) frame();
        for (std::size_t i = 0; i < screen.viewCount(); ++i) screen.view(i).resetHistory();
        frame();
        return frame();
    }

    /// Everything that a host does to a renderer, in an order that the seed alone decides. It ends with good files.
    /// The rig's view and the `lasting` use stay throughout, so that what piles up in a view or a use shows too.
    void play(unsigned seed, int frames) {
        random_.seed(seed);
        for (int i = 0; i < frames && !HasFailure(); ++i) {
            if (below(8) == 0) changeSomething();
            renderer->renderFrame({.size = size, .timeSeconds = i / 60.0});
        }
        saveGoodFiles(0);
    }

    /// Undoes all that `play` did.
    void rewind() {
        while (renderer->screen().viewCount() > 1) renderer->screen().removeView(renderer->screen().view(1));
        view->chain().move(*lasting, 0);
        while (view->chain().size() > 1) view->chain().remove(view->chain().at(1));
        view->settings().samples = 1;
        lasting->setEnabled(true).reset("n");
        settle();
    }

    Use* lasting = nullptr;

private:
    // At most one call to a statement, as compilers evaluate arguments in different orders. The standard fixes the
    // engine's numbers, but not those of its distributions.
    int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
    std::string anyEffect() { return effect(below(std::size(effects))); }

    void changeChain(Chain& chain) {
        if (chain.size() == 0 || (chain.size() < 3 && below(5) == 0)) {
            const int position = below(chain.size() + 1);
            if (!broken_) chain.insert(position, {.use = anyEffect()});
            return;
        }
        Use& use = chain.at(below(chain.size()));
        const int choice = below(7);
        if (choice < 1 && &use != lasting)
            chain.remove(use);
        else if (choice < 3)
            chain.move(use, below(chain.size()));
        else if (choice < 4)
            use.setEnabled(!use.enabled());
        else
            use.set("n", below(3));
    }

    void changeFiles() {
        if (broken_ || below(2) == 0) return saveGoodFiles(below(2));
        if (below(2) == 0)
            shader("edited.frag", "color = ;");
        else
            renderer->addFile(anyEffect(), R"({"steps": [)");
        broken_ = true;
        renderer->reload();
    }

    void changeSomething() {
        RenderTarget& screen = renderer->screen();
        RenderView& chosen = screen.view(below(screen.viewCount()));
        const int choice = below(32);
        const int x = below(13);
        const int y = below(9);
        if (choice < 8)
            resize({x, y});
        else if (choice < 22)
            changeChain(chosen.chain());
        else if (choice < 24)
            chosen.setActive(!chosen.active());
        else if (choice < 26)
            chosen.settings().samples = below(2) == 0 ? 1 : 4;
        else if (choice < 27)
            changeFiles();
        else if (choice < 29 && &chosen != view)
            screen.removeView(chosen);
        else if (screen.viewCount() < 3)
            addView(screen, {.viewport = {x % 3 / 4.0, y % 3 / 4.0, 0.5, 0.75}});
    }

    std::mt19937 random_;
    bool broken_ = false;
};

INSTANTIATE_TEST_SUITE_P(, Soak, ::testing::Values(Mode::Optimised), modeName);

// LACQUER_FIRST_SEED plays another sequence.
TEST_P(Soak, TwentyThousandFramesLeaveNothingBehindAndEndAsAFreshStartDoes) {
    constexpr int frames = 20'000;
    const unsigned seed = parseInteger<unsigned>(context::environment("LACQUER_FIRST_SEED")).value_or(1);
    renderer->settings().timing = true;
    saveGoodFiles(0);
    lasting = &view->chain().add(effect(1));
    const auto round = [&] {
        play(seed, frames);
        rewind();
        return holdings();
    };
    const Holdings first = round();
    expectNoGrowth(first, round());

    play(seed + 1, frames / 20);
    addView(renderer->screen(), {.viewport = {0, 0, 0.25, 1}, .chain = {{.use = effect(0)}, {.use = effect(1)}}});
    const Image worn = settle();
    const Stats wornStats = renderer->stats();
    std::vector<ViewDesc> views(renderer->screen().viewCount());
    for (std::size_t i = 0; i < views.size(); ++i) views[i] = renderer->screen().view(i).describe();

    restart();
    renderer->screen().removeView(*view);
    saveGoodFiles(0);
    for (const ViewDesc& desc : views) addView(renderer->screen(), desc);
    const Image fresh = settle();
    EXPECT_GT(fresh.at(1, 4).r, 0.1);
    EXPECT_PICTURE(worn, [&](Pixel p) { return fresh.at(p.x, p.y); }, 0);
    EXPECT_EQ(wornStats.textureBytes, renderer->stats().textureBytes);
    EXPECT_EQ(wornStats.textures, renderer->stats().textures);
}

// Playing one sequence twice cannot show what is kept for each size or text ever seen. These two tests repeat none.
TEST_P(Soak, EverNewSizesLeaveNothingBehind) {
    saveGoodFiles(0);
    for (int i = 0; i < std::ssize(effects); ++i) view->chain().add(effect(i));
    const auto dragWindow = [&](int height) {
        for (int width = 16; width < 216; ++width) {
            resize({width, height});
            frame();
        }
        settle();
        return holdings();
    };
    // llvmpipe compiles a variant for sides that are powers of two, so no level's height is one in either drag.
    const Holdings first = dragWindow(24);
    expectNoGrowth(first, dragWindow(25));
}

TEST_P(Soak, EverNewShadersLeaveNothingBehind) {
    constexpr int firstEdition = 1000;
    saveGoodFiles(firstEdition);
    view->chain().add("edited.frag");
    int edition = firstEdition;
    const auto editUntilProgramsAreDropped = [&] {
        for (std::size_t before = 0; renderer->stats().programs >= before && edition < 2 * firstEdition;) {
            before = renderer->stats().programs;
            saveGoodFiles(++edition);
            view->prepare();
        }
        return holdings();
    };
    const Holdings first = editUntilProgramsAreDropped();
    expectNoGrowth(first, editUntilProgramsAreDropped());
    EXPECT_LT(edition, 2 * firstEdition) << "no program was ever dropped";
}

} // namespace
} // namespace lacquer::testing
