// A game that plays particle effects in its own scene: a fire that stays, a trail that follows the lamp, and a blast
// every four seconds.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>
#include <lacquer/particles.hpp>

#include <glm/ext/matrix_transform.hpp>

namespace {

glm::mat4 placed(const glm::vec3& position, float size = 1) {
    return glm::scale(glm::translate(glm::mat4(1), position), glm::vec3(size));
}

glm::mat4 atTheLamp(double seconds) { return placed(example::yard(seconds).back().center); }

} // namespace

int main(int argc, char** argv) {
    namespace particles = lacquer::particles;
    example::Window window(argc, argv);
    const example::Material sunlit;
    lacquer::Renderer renderer{glfwGetProcAddress};

    particles::Library library;
    const auto explosion = library.load("explosion");
    particles::System effects{glfwGetProcAddress};
    effects.start(library.load("campfire"), {.transform = placed({-2.4, 0, 2}, 0.6F)});
    // A game that cannot tell where a thing was earlier calls `move` in each frame instead.
    effects.start(library.load(EFFECTS "comet.json"), {.path = atTheLamp});

    auto& view = renderer.screen().addView({.camera = {{.position = {0, 2.5, 7}, .lookAt = {0, 1, 0}}}, .samples = 4});
    view.onDraw("scene", [&](const lacquer::DrawContext& at) {
        example::drawSky();
        sunlit.draw(at.camera.projection * at.camera.view, example::yard(at.timeSeconds));
        effects.draw(at);
    });
    view.onDraw("particles", [&](const lacquer::DrawContext& at) { effects.draw(at); }); // For the haze.
    view.chain().assign({{"particles/heat_haze.json"}, {"bloom"}, {"tonemap"}});

    for (unsigned blasts = 0; window.nextFrame();) {
        const double now = window.seconds();
        if (const double due = 4.0 * blasts + 2; now >= due) {
            const auto blast =
                effects.start(explosion, {.seconds = due, .transform = placed({2.5, 0, 2}, 0.35F), .seed = blasts++});
            effects.stop(blast, due + *explosion->desc.duration); // Or it would loop.
        }
        effects.removeFinished(now);
        renderer.renderFrame({.size = window.size(), .timeSeconds = now});
    }
}
