// Glass that needs no sorting: McGuire and Bavoil, "Weighted Blended Order-Independent Transparency", 2013.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>

namespace {

// One blend state serves both targets, as OpenGL 3.3 requires: colours add up, and alpha multiplies by 1 - alpha.
constexpr const char* glassShader = R"(
in vec3 position, normal;
uniform vec4 color;
layout(location = 0) out vec4 sum;
layout(location = 1) out vec4 weights;
void main() {
    float away = 1.0 / gl_FragCoord.w;
    float weight = color.a * clamp(10.0 / (1e-5 + pow(away / 5.0, 4.0)), 0.01, 3000.0);
    sum = vec4(color.rgb * weight, color.a);
    weights = vec4(weight, 0, 0, 0);
})";

} // namespace

int main(int argc, char** argv) {
    example::Window window(argc, argv);
    const example::Material sunlit;
    const example::Material glass(glassShader);

    lacquer::Renderer renderer{glfwGetProcAddress};
    auto& view = renderer.screen().addView({.camera = {{.position = {0, 2.5, 7}, .lookAt = {0, 1, 0}}}});
    view.onDraw("scene", [&](const lacquer::DrawContext& at) {
        example::drawSky();
        sunlit.draw(at.camera.projection * at.camera.view, example::yard(at.timeSeconds));
    });
    view.onDraw("glass", [&](const lacquer::DrawContext& at) {
        // These cut through each other and through the blocks, so that no order would be right.
        const auto turn = static_cast<float>(0.3 * at.timeSeconds);
        glEnable(GL_CULL_FACE);
        glass.draw(at.camera.projection * at.camera.view, {{{0, 0.9, 1}, {5, 1.4, 0.02}, {1, 0.8, 0, 0.4}, turn + 0.5F},
                                                           {{0, 1.3, 1}, {5, 1.4, 0.02}, {0, 0.8, 1, 0.4}, turn - 0.5F},
                                                           {{0, 1.5, 1}, {1.2, 2.6, 0.02}, {1, 0, 0.8, 0.4}, turn}});
    });
    view.chain().assign({{EFFECTS "glass.json"}, {"tonemap"}, {"fxaa"}});

    while (window.nextFrame()) renderer.renderFrame({.size = window.size(), .timeSeconds = window.seconds()});
}
