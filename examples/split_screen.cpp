// Two players, each with a chain of their own, and a mirror that both can see. The views come from a layout file.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>

#include <glm/ext/matrix_transform.hpp>

#include <map>

namespace {

constexpr float mirrorZ = -3;

// The reflection was drawn with the player's projection, so it is read at the glass's own place on the screen.
constexpr const char* glassShader = R"(
in vec3 position, normal;
uniform mat4 viewProjection;
uniform vec4 color;
uniform sampler2D reflection;
out vec4 light;
void main() {
    vec4 clip = viewProjection * vec4(position, 1);
    light = color * textureLod(reflection, clip.xy / clip.w * 0.5 + 0.5, 0.0);
})";

lacquer::Camera reflected(const lacquer::Camera& camera) {
    const glm::mat4 flip = glm::scale(glm::translate(glm::mat4(1), {0, 0, 2 * mirrorZ}), {1, 1, -1});
    lacquer::Camera result = camera;
    result.view = lacquer::viewMatrix(camera) * flip;
    return result;
}

} // namespace

int main(int argc, char** argv) {
    example::Window window(argc, argv);
    const example::Material sunlit;
    const example::Material glass(glassShader);

    const auto drawYard = [&](const lacquer::DrawContext& at) {
        example::drawSky();
        sunlit.draw(at.camera.projection * at.camera.view, example::yard(at.timeSeconds));
    };
    const auto drawYardAndMirror = [&](const lacquer::DrawContext& at) {
        drawYard(at);
        const glm::mat4 viewProjection = at.camera.projection * at.camera.view;
        sunlit.draw(viewProjection, {{{0, 1.6, mirrorZ - 0.1}, {7.3, 3.2, 0.1}, {0.6, 0.4, 0.1, 1}}});
        glActiveTexture(GL_TEXTURE0);
        glBindSampler(0, 0);
        glBindTexture(GL_TEXTURE_2D, at.inputs[0].texture.id);
        glass.draw(viewProjection, {{{0, 1.6, mirrorZ}, {7, 2.9, 0.01}, {0.8, 0.9, 0.9, 1}}});
    };

    lacquer::Renderer renderer{glfwGetProcAddress};
    renderer.addLayout(renderer.loadLayout(EFFECTS "split_screen.json").value(), renderer.screen(),
                       [&](lacquer::RenderView& view, const lacquer::ViewDesc& desc) {
                           if (desc.inputs.empty())
                               view.onDraw("scene", drawYard);
                           else
                               view.onDraw("scene", drawYardAndMirror);
                       });
    std::map<std::string, lacquer::RenderTarget*> mirrors;
    for (lacquer::RenderTarget* target : renderer.targets()) mirrors[target->name()] = target;

    while (window.nextFrame()) {
        for (std::size_t i = 0; i < renderer.screen().viewCount(); ++i) {
            lacquer::RenderView& player = renderer.screen().view(i);
            lacquer::RenderTarget& mirror = *mirrors.at(player.settings().inputs[0].text);
            mirror.resize(player.viewport().pixels(window.size()).size());
            mirror.view(0).camera() = reflected(player.camera());
        }
        renderer.renderFrame({.size = window.size(), .timeSeconds = window.seconds()});
    }
}
