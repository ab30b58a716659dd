// Measures what a game meets between its steady frames: a new scale, a toggle, a new chain, and its start.

#include "context/headless.hpp"
#include "scene/scene.hpp"
#include "timing.hpp"

#include <lacquer/pack.hpp>

#include <glad/gl.h>

#include <cstdio>

namespace lacquer::bench {
namespace {

/// One view of a still scene, in a renderer of its own.
struct Game {
    explicit Game(const std::vector<UseDesc>& chain) {
        view.camera() = scene->camera();
        view.chain().assign(chain);
    }

    double frameMilliseconds() {
        return millisecondsOf([this] {
            renderer.renderFrame({});
            glFinish();
        });
    }

    double steadyMilliseconds() {
        std::vector<double> times(15);
        for (double& time : times) time = frameMilliseconds();
        return median(times);
    }

    Renderer renderer{context::Headless::loader()};
    std::shared_ptr<scene::Scene> scene = scene::makeScene("teapot");
    RenderTarget& target = renderer.addTarget({.size = {640, 360}, .format = Format::Rgba8, .space = Space::Srgb});
    RenderView& view = target.addView({}, [this](RenderView& added) { scene->attach(renderer, added); });
};

/// Those that differ by more than 2 of 255.
int pixelsMoved(const Image& before, const Image& after) {
    int moved = 0;
    for (int y = 0; y < before.size.height; ++y)
        for (int x = 0; x < before.size.width; ++x)
            moved += glm::any(glm::greaterThan(glm::abs(before.at(x, y) - after.at(x, y)), glm::vec4(2.5F / 255)));
    return moved;
}

void alternateScales(double first, double second, const char* smoothing) {
    Game game({{.use = "ssao"}, {.use = smoothing}, {.use = "bloom"}, {.use = "tonemap"}});
    game.renderer.settings().specialize = Specialize::Never;
    game.view.settings().maxScale = 1;
    const auto draw = [&](int frame) {
        game.view.settings().scale = frame % 2 == 0 ? first : second;
        game.renderer.renderFrame({});
        return game.renderer.read(game.target.texture());
    };
    for (int frame = 0; frame < 19; ++frame) draw(frame);
    Image last = draw(19);
    const Stats before = game.renderer.stats();
    int most = 0;
    for (int frame = 20; frame < 120; ++frame) {
        const Image shown = draw(frame);
        if (frame >= 100) most = std::max(most, pixelsMoved(last, shown));
        last = shown;
    }
    const Stats after = game.renderer.stats();
    std::printf(
        "100 frames at %.2f and %.2f, with %s: %zu plans, %zu objects, %zu more bytes; at most %d pixels move\n", first,
        second, smoothing, after.plansCompiled - before.plansCompiled, after.objectsCreated - before.objectsCreated,
        after.textureBytes - before.textureBytes, most);
}

void toggle(bool isPrepared) {
    Game game({{.use = "depth_of_field"}, {.use = "tonemap"}, {.use = isPrepared ? "vignette" : "grain"}});
    Use& blur = game.view.chain().at(0);
    if (isPrepared) game.view.prepare();
    blur.setEnabled(false);
    game.steadyMilliseconds();
    blur.setEnabled(true);
    const double first = game.frameMilliseconds();
    std::printf("A toggle %s prepare: %.1f ms, against %.1f ms when steady\n", isPrepared ? "after" : "without", first,
                game.steadyMilliseconds());
}

void loadChain(bool inBackground) {
    Game game({{.use = "tonemap"}});
    game.steadyMilliseconds();
    const std::vector<UseDesc> next{{.use = "cinematic"}};
    double worst = millisecondsOf([&] {
        inBackground ? game.view.chain().assignInBackground(next) : game.view.chain().assign(next);
        game.frameMilliseconds();
    });
    while (game.view.chain().isLoading()) worst = std::max(worst, game.frameMilliseconds());
    worst = std::max(worst, game.frameMilliseconds());
    std::printf("Loading cinematic %s: the worst frame takes %.1f ms, against %.1f ms when steady\n",
                inBackground ? "in the background" : "at once", worst, game.steadyMilliseconds());
}

void addFromPack() {
    const std::string pack = makePack({"cinematic"});
    std::vector<double> times(5);
    for (double& time : times) {
        Game game({});
        time = millisecondsOf([&] {
            game.renderer.addPack(pack);
            game.view.chain().add("cinematic");
        });
    }
    std::printf("Adding a pack of %zu kB, and cinematic from it: %.1f ms\n", pack.size() / 1000, median(times));
}

} // namespace
} // namespace lacquer::bench

int main() {
    using namespace lacquer::bench;
    const lacquer::context::Headless context;
    toggle(true);
    toggle(false);
    loadChain(true);
    loadChain(false);
    addFromPack();
    alternateScales(0.75, 0.75, "taa");
    alternateScales(0.75, 0.76, "taa");
    alternateScales(0.75, 0.76, "fxaa");
}
