// A whole game's frame: shadows, a G-buffer, 64 lamps, SSAO, TAA, an exposure histogram, bloom and a HUD, for two
// players, at a scale that changes in every frame. `game_frame --check FOLDER` holds that frame against the baseline
// there.

#include "../host/window.hpp"
#include "game.hpp"

#include <lacquer/regress.hpp>

#include <cmath>
#include <iostream>

namespace {

/// A real game would lower it when frames take too long.
double scaleAt(double seconds) { return 0.75 + 0.25 * std::sin(seconds); }

int check(lacquer::Renderer& renderer, const std::string& baselines) {
    lacquer::RenderTarget& picture =
        renderer.addTarget({.size = {480, 270}, .format = lacquer::Format::Rgba8, .space = lacquer::Space::Srgb});
    example::Game game(renderer, picture);
    const auto draw = [&](lacquer::regress::Probe& probe) {
        probe.run(renderer, 12, [&](int frame) {
            game.update(frame / 30.0, scaleAt(frame));
            renderer.renderFrame({.timeSeconds = frame / 30.0, .index = frame});
        });
        return renderer.read(picture.texture());
    };
    lacquer::regress::Checker frames({.baselines = baselines, .reports = "reports"});
    const lacquer::regress::Result result = frames.check("game", draw);
    frames.writeReports();
    const lacquer::Stats stats = renderer.stats();
    std::cout << result.message() << '\n'
              << stats.plansCompiled << " plans, " << stats.passesRun << " passes in a frame\n";
    return result.passed() ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    const bool checks = argc == 3 && std::string_view(argv[1]) == "--check";
    example::Window window(checks ? 1 : argc, argv);
    lacquer::Renderer renderer{glfwGetProcAddress};
    if (checks) return check(renderer, argv[2]);

    renderer.screen().resize(window.size());
    example::Game game(renderer, renderer.screen());
    while (window.nextFrame()) {
        game.update(window.seconds(), scaleAt(window.seconds()));
        renderer.renderFrame({.size = window.size(), .timeSeconds = window.seconds()});
    }
}
