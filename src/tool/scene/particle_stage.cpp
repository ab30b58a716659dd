// A paved yard at night, on which a particle effect plays. Its steps and stones show how decals and soft edges meet a
// scene.

#include "scene/shapes.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace lacquer::scene {
namespace {

/// Rings of flagstones whose tops are at height 0, over a dark bed that reaches far out.
Mesh flagstones() {
    Mesh mesh;
    for (int ring = 0; ring < 8; ++ring) {
        const double inner = ring == 0 ? 0 : 0.3 + 0.9 * ring;
        const double outer = 1.18 + 0.9 * ring;
        const int stones = ring == 0 ? 1 : 5 + 5 * ring;
        const double joint = ring == 0 ? 0 : 0.01 / outer / fullTurn;
        for (int stone = 0; stone < stones; ++stone) {
            const double from = 1.0 * stone / stones + 0.13 * ring;
            const double tone = (0.8 + 0.4 * std::fmod(0.618 * (7 * stone + 3 * ring), 1.0)) * (1 - 0.085 * ring);
            addLathe(mesh, {{outer, -0.02}, {outer - 0.02, 0}, {inner, 0}}, 48 / stones + 1,
                     {from + joint, from + 1.0 / stones - joint}, glm::vec3(static_cast<float>(tone)));
        }
    }
    addLathe(mesh, {{80, -0.02}, {7, -0.02}, {0, -0.02}}, 24, {}, glm::vec3(0.3F));
    return mesh;
}

} // namespace

World particleWorld(const std::string& nameOrPath) {
    World world;
    world.effect = {nameOrPath, particles::Library().load(nameOrPath)};
    world.meshes = {flagstones(), cube(), sphere(20)};
    world.materials = {{.color = {0.035F, 0.037F, 0.045F, 1}}, {.color = {0.07F, 0.072F, 0.085F, 1}}};
    world.rest.objects = {{.mesh = 0, .layer = Setting}};
    const auto add = [&](std::size_t mesh, const glm::vec3& position, const glm::vec3& size, float turn) {
        const glm::mat4 placed = glm::rotate(glm::translate(glm::mat4(1), position), turn, {0, 1, 0});
        world.rest.objects.push_back({.mesh = mesh,
                                      .material = 1,
                                      .transform = glm::scale(placed, size),
                                      .layer = Setting,
                                      .id = world.rest.objects.size() + 1});
    };
    add(1, {-2.5F, 0.08F, -0.9F}, {0.8F, 0.08F, 0.7F}, 0.35F);
    add(1, {-2.7F, 0.24F, -1}, {0.5F, 0.08F, 0.45F}, 0.35F);
    add(2, {2.1F, 0.04F, -0.7F}, {0.5F, 0.3F, 0.4F}, 0.5F);
    add(2, {2.55F, 0.02F, 0.05F}, {0.24F, 0.16F, 0.2F}, 2);
    for (const float bearing : {-0.95F, -0.35F, 0.35F, 0.95F})
        add(1, {6 * std::sin(bearing), 0.7F, -6 * std::cos(bearing)}, {0.25F, 0.7F, 0.25F}, -bearing);

    world.environment.sunlight = {0.4F, 0.45F, 0.6F};
    world.environment.shadowed = {{-6, 0, -6.5F}, {6, 1.5F, 2}};
    world.bounds = {{-3.5F, -1, -3.5F}, {3.5F, 3, 3.5F}};
    world.camera = world.effect.effect->desc.camera;
    return world;
}

} // namespace lacquer::scene
