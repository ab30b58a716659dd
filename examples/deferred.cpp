// Deferred shading. One compositor has the host fill a G-buffer, and the next one lights it.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>

#include <cmath>
#include <numbers>

namespace {

constexpr const char* surfaceShader = R"(
in vec3 position, normal;
uniform vec4 color;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 facing;
void main() {
    albedo = color;
    facing = vec4(normal * 0.5 + 0.5, 1);
})";

/// Twelve lights in a ring, as x, y and z for each.
std::vector<double> lightPositions(double seconds) {
    std::vector<double> numbers;
    for (int i = 0; i < 12; ++i) {
        const double angle = 0.3 * seconds + i * std::numbers::pi / 6;
        numbers.insert(numbers.end(), {3.8 * std::cos(angle), 0.45, 2.4 * std::sin(angle)});
    }
    return numbers;
}

} // namespace

int main(int argc, char** argv) {
    example::Window window(argc, argv);
    const example::Material surface(surfaceShader);

    lacquer::Renderer renderer{glfwGetProcAddress};
    auto& view = renderer.screen().addView({.camera = {{.position = {0, 4.5, 7}}}});
    view.onDraw("surfaces", [&](const lacquer::DrawContext& at) {
        std::vector<example::Box> boxes = example::yard(at.timeSeconds);
        boxes.pop_back(); // The lamp.
        surface.draw(at.camera.projection * at.camera.view, boxes);
    });
    view.chain().add(EFFECTS "gbuffer.json");
    lacquer::Use& lights = view.chain().add(EFFECTS "lights.json");
    view.chain().add("tonemap");
    view.chain().add("fxaa");

    while (window.nextFrame()) {
        lights.set("positions", lightPositions(window.seconds()));
        renderer.renderFrame({.size = window.size(), .timeSeconds = window.seconds()});
    }
}
