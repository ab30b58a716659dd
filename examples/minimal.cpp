// The smallest host: it draws its scene in a callback, and Lacquer adds bloom and tone mapping.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>

int main(int argc, char** argv) {
    example::Window window(argc, argv);
    const example::Material sunlit;

    lacquer::Renderer renderer{glfwGetProcAddress};
    auto& view = renderer.screen().addView({.camera = {{.position = {0, 2.5, 7}, .lookAt = {0, 1, 0}}}, .samples = 4});
    view.onDraw("scene", [&](const lacquer::DrawContext& at) {
        example::drawSky();
        sunlit.draw(at.camera.projection * at.camera.view, example::yard(at.timeSeconds));
    });
    view.chain().add("bloom").set("intensity", 0.25);
    view.chain().add("tonemap");

    while (window.nextFrame()) renderer.renderFrame({.size = window.size(), .timeSeconds = window.seconds()});
}
