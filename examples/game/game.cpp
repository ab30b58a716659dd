#include "game.hpp"

#include <cmath>

namespace example {
namespace {

constexpr const char* surfaceShader = R"(
in vec3 position, normal;
uniform vec4 color;
uniform mat4 view, now, before;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 facing;
layout(location = 2) out vec4 velocity;
layout(location = 3) out vec4 emission;
vec2 seenBy(mat4 camera) {
    vec4 clip = camera * vec4(position, 1);
    return 0.5 * clip.xy / clip.w;
}
void main() {
    albedo = min(color, 1.0);
    facing = vec4(mat3(view) * normal, 1);
    velocity = vec4(seenBy(now) - seenBy(before), 0, 1);
    emission = max(color - 1.0, 0.0);
})";

/// A bar that shows the scale, and a crosshair of lines one pixel wide.
void drawHud(const lacquer::DrawContext& at) {
    const auto fill = [](int left, int bottom, int width, int height) {
        glScissor(left, bottom, width, height);
        glClear(GL_COLOR_BUFFER_BIT);
    };
    glEnable(GL_SCISSOR_TEST);
    glClearColor(0.2F, 1, 0.4F, 1);
    fill(8, 8, static_cast<int>(std::lround(100 * at.view.settings().scale)), 6);
    glClearColor(1, 1, 1, 1);
    fill(at.viewport.width / 2 - 5, at.viewport.height / 2, 11, 1);
    fill(at.viewport.width / 2, at.viewport.height / 2 - 5, 1, 11);
}

/// The numbers of the param `lamps`: for each, its position, its reach and its colour.
std::vector<double> lampsAt(double seconds) {
    std::vector<double> numbers;
    for (int lamp = 0; lamp < 64; ++lamp) {
        const double angle = 2.4 * lamp + 0.3 * seconds;
        const double radius = 1.5 + 0.09 * lamp;
        const auto channel = [&](double phase) { return 1.5 + 1.5 * std::cos(1.3 * lamp + phase); };
        numbers.insert(numbers.end(), {radius * std::cos(angle), 0.3, radius * std::sin(angle), 1.1, channel(0),
                                       channel(2.1), channel(4.2)});
    }
    return numbers;
}

} // namespace

Game::Game(lacquer::Renderer& renderer, lacquer::RenderTarget& screen)
    : surface_(surfaceShader), caster_("void main() {}"), world_(yard(0)) {
    const auto giveCallbacks = [this](lacquer::RenderView& view, const lacquer::ViewDesc& /*desc*/) {
        view.onDraw("surfaces", [this](const lacquer::DrawContext& at) { drawSurfaces(at); });
        view.onDraw("shadows", [this](const lacquer::DrawContext& at) {
            caster_.draw(at.camera.projection * at.camera.view, world_);
        });
        view.onDraw("hud", drawHud);
        players_.push_back(&view);
    };
    renderer.addLayout(renderer.loadLayout(GAME_EFFECTS "players.json").value(), screen, giveCallbacks);
    for (lacquer::RenderView* view : players_) view->prepare();
}

void Game::drawSurfaces(const lacquer::DrawContext& at) const {
    const lacquer::CameraState& camera = at.camera;
    surface_.set("view", camera.view);
    surface_.set("now", camera.unjitteredProjection * camera.view);
    surface_.set("before", camera.previousProjection * camera.previousView);
    surface_.draw(camera.projection * camera.view, world_);
}

void Game::update(double seconds, double scale) {
    const std::vector<double> lamps = lampsAt(seconds);
    double angle = 0.1 * seconds - 0.3;
    for (lacquer::RenderView* view : players_) {
        view->camera() = {
            .position = {7 * std::sin(angle), 3.5, 7 * std::cos(angle)}, .lookAt = {0, 0.5, 0}, .fovDegrees = 55};
        view->settings().scale = scale;
        view->chain().find("lighting")->set("lamps", lamps);
        angle += 2.2;
    }
}

} // namespace example
