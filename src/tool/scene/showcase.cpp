// A lacquered teapot on a stone terrace in a lake, at sunset.

#include "scene/shapes.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace lacquer::scene {
namespace {

// Heights here are above the water. The whole scene is lowered so that the teapot is at the origin, where cameras look
// by default.
constexpr float waterLevel = -1.6F;
constexpr float terraceTop = 0.36F;
constexpr float pedestalTop = 1.0F;

const Material redLacquer{Shading::Polished, {0.40F, 0.006F, 0.004F, 1}, 0.25F, 0.42F, 1};
const Material blackLacquer{Shading::Polished, {0.008F, 0.008F, 0.01F, 1}, 0, 0.42F, 1};
const Material gold{Shading::Polished, {1, 0.68F, 0.24F, 1}, 1, 0.36F};
const Material chrome{Shading::Polished, {0.92F, 0.93F, 0.95F, 1}, 1, 0.04F};
const Material jade{Shading::Polished, {0.02F, 0.33F, 0.24F, 1}, 0, 0.5F, 1};
const Material clay{Shading::Lit, {0.78F, 0.72F, 0.62F, 1}, 0, 0.95F};
const Material stone{Shading::Lit, {0.14F, 0.13F, 0.135F, 1}, 0, 0.88F};
const Material vermilion{Shading::Lit, {0.75F, 0.075F, 0.025F, 1}, 0, 0.6F};
const Material charcoal{Shading::Lit, {0.02F, 0.02F, 0.024F, 1}, 0, 0.6F};

Material glowing(const glm::vec3& color) { return {Shading::Glowing, glm::vec4(color, 1)}; }

/// From 0 to 1, and the same on every machine.
float noise(int item, int channel) {
    std::uint32_t h =
        static_cast<std::uint32_t>(item) * 0x9e3779b1U + static_cast<std::uint32_t>(channel) * 0x85ebca77U;
    h = (h ^ (h >> 15)) * 0x2c1b3c6dU;
    h = (h ^ (h >> 12)) * 0x297a2d39U;
    return static_cast<float>(h >> 8) / (1 << 24);
}

/// In radians, of something that goes round once in `period` seconds.
float angleAt(double seconds, double period, double phase = 0) {
    return static_cast<float>(std::fmod(seconds / period + phase, 1.0) * fullTurn);
}

glm::vec3 lowered(const glm::vec3& position) { return position + glm::vec3(0, waterLevel, 0); }

glm::mat4 placed(const glm::vec3& position, float turn = 0, float size = 1) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), lowered(position)), turn, {0, 1, 0}), glm::vec3(size));
}

glm::mat4 part(const glm::mat4& whole, const glm::vec3& position, const glm::vec3& size) {
    return glm::scale(glm::translate(whole, position), size);
}

Mesh lathe(const std::vector<glm::dvec2>& outline, int segments) {
    Mesh mesh;
    addLathe(mesh, outline, segments);
    return mesh;
}

/// Rings of flagstones with dark joints, and a step down to the water.
Mesh paving() {
    Mesh mesh;
    int flagstone = 0;
    const auto addRing = [&](const std::vector<glm::dvec2>& outline, int stones) {
        const double start = noise(stones, 0);
        const double joint = 0.012 / outline.front().x / fullTurn;
        for (int i = 0; i < stones; ++i, ++flagstone) {
            const glm::vec3 tone = glm::vec3(0.6F + 0.6F * noise(flagstone, 1)) +
                                   glm::vec3(0.16F, 0, -0.16F) * (noise(flagstone, 2) - 0.5F);
            addLathe(mesh, outline, 3, {start + 1.0 * i / stones + joint, start + (i + 1.0) / stones - joint}, tone);
        }
    };
    constexpr double top = terraceTop;
    addRing({{1.7, top - 0.02}, {1.68, top}, {1, top}}, 13);
    addRing({{2.3, top - 0.02}, {2.28, top}, {1.72, top}}, 17);
    addRing({{2.9, top - 0.02}, {2.88, top}, {2.32, top}}, 22);
    addRing({{3.3, top - 0.09}, {3.5, top - 0.09}, {3.5, top - 0.02}, {3.48, top}, {2.92, top}}, 27);
    addRing({{3.9, 0}, {3.9, 0.1}, {3.88, 0.12}, {3.3, 0.12}}, 31);
    addLathe(mesh,
             {{3.87, 0},
              {3.87, 0.105},
              {3.35, 0.105},
              {3.35, top - 0.08},
              {3.47, top - 0.08},
              {3.47, top - 0.015},
              {0, top - 0.015}},
             64, {}, glm::vec3(0.12F));
    return mesh;
}

/// A waisted stand, with a flat top.
Mesh pedestal() {
    constexpr double height = pedestalTop - terraceTop;
    Mesh mesh = lathe({{1.2, 0}, {1.2, 0.09}, {1.12, 0.1}}, 56);
    addSurface(mesh, {56, 10}, [](double u, double v) {
        const double radius = 1.12 - 0.07 * v - 0.42 * std::sin(v * fullTurn / 2);
        return turned({radius, 0.1 + (height - 0.18) * glm::mix(v, glm::smoothstep(0.0, 1.0, v), 0.7)}, u);
    });
    addLathe(mesh, {{1.05, height - 0.08}, {1.1, height - 0.07}, {1.1, height}, {0, height}}, 56);
    return mesh;
}

/// A ring of hills. They are so far off that their colour is painted on.
Mesh hills(int ring, double radius, double height) {
    const auto ridge = [&](double u) {
        double sum = 0;
        for (int octave = 0, peaks = 17; octave < 5; ++octave, peaks = peaks * 5 / 2) {
            const auto peak = static_cast<int>(u * peaks);
            const int channel = 40 + 5 * ring + octave;
            const double along = u * peaks - peak;
            sum += glm::mix(noise(peak % peaks, channel), noise((peak + 1) % peaks, channel),
                            octave == 0 ? glm::smoothstep(0.0, 1.0, along) : along) /
                   std::pow(2.15, octave);
        }
        return height * (0.04 + 0.45 * sum * sum);
    };
    Mesh mesh;
    addSurface(mesh, {720, 1}, [&](double u, double v) { return turned({radius, v * ridge(u)}, -u); });
    return mesh;
}

/// A paper lantern, 1 high, brightest round the flame.
Mesh lanternPaper() {
    Mesh mesh;
    addSurface(mesh, {12, 6}, [](double u, double v) {
        const double radius = 0.46 * std::pow(std::sin((0.06 + 0.94 * v) * fullTurn / 2) + 1e-3, 0.45);
        return turned({radius, 0.5 - 0.5 * std::cos(v * fullTurn / 2)}, u);
    });
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
        const float fromFlame = mesh.points[i].position.y - 0.28F;
        const float heat = 1 / (1 + 14 * fromFlame * fromFlame);
        mesh.paints[i].color = glm::vec4(heat, heat * (0.35F + 0.65F * heat), heat * heat, 1);
    }
    return mesh;
}

class Showcase {
public:
    World build() && {
        world_.environment = {.outdoors = true,
                              .toSun = glm::normalize(glm::vec3(-0.40F, 0.125F, -1)),
                              .sunlight = {3.6F, 1.55F, 0.5F},
                              .shadowed = {lowered({-4, 0, -4}), lowered({4, 3.6F, 4})},
                              .waterLevel = waterLevel};
        world_.camera = {.position = {0.3F, 0.35F, 9.6F}, .lookAt = {0, -0.15F, 0}, .fovDegrees = 34, .farPlane = 200};
        world_.monitorCamera = Camera{.position = {2.4F, 1.0F, 2.5F}, .lookAt = {0, -0.1F, 0}, .fovDegrees = 32};
        world_.bounds = {{-3.9F, waterLevel, -3.9F}, {3.9F, -waterLevel, 3.9F}};
        addLandscape();
        addTerrace();
        addTeapot();
        addBalls();
        addMonitor();
        addGates();
        addLanterns();
        addFireflies();
        // They began before time 0, so that every frame has them.
        world_.effect = {.effect = particles::Library().load("motes"),
                         .instance = {.seconds = -10, .transform = placed({0, terraceTop, 0})}};
        world_.animate = [motions = std::move(motions_)](double seconds, Pose& pose) {
            for (const auto& motion : motions) motion(seconds, pose);
        };
        return std::move(world_);
    }

private:
    std::size_t keep(Mesh mesh) {
        world_.meshes.push_back(std::move(mesh));
        return world_.meshes.size() - 1;
    }

    std::size_t add(std::size_t mesh, const Material& material, const glm::mat4& transform, Layer layer) {
        world_.materials.push_back(material);
        const bool castsShadow = material.shading != Shading::Unlit && material.shading != Shading::Glowing &&
                                 material.shading != Shading::Water && glm::length(glm::vec3(transform[3])) < 5;
        world_.rest.objects.push_back({mesh, world_.materials.size() - 1, transform, layer, castsShadow});
        world_.rest.objects.back().id = world_.rest.objects.size();
        return world_.rest.objects.size() - 1;
    }

    template <class Path>
    void addMoving(std::size_t mesh, const Material& material, Layer layer, Path path) {
        motions_.emplace_back([object = add(mesh, material, path(0), layer), path](double seconds, Pose& pose) {
            pose.objects[object].transform = path(seconds);
        });
    }

    void addLandscape() {
        add(keep(lathe({{84, 0}, {30, 0}, {10, 0}, {3.6, 0}}, 24)), {Shading::Water, {0.004F, 0.011F, 0.018F, 1}},
            placed({}), Setting);
        const Material forest{Shading::Unlit, {0.012F, 0.018F, 0.035F, 1}};
        add(keep(hills(0, 44, 1.9)), forest, placed({}), Setting);
        add(keep(hills(1, 60, 5.2)), forest, placed({}), Setting);
        add(keep(hills(2, 80, 10.5)), forest, placed({}), Setting);
    }

    void addTerrace() {
        add(keep(paving()), stone, placed({}), Setting);
        add(keep(lathe({{3.38, 0.18}, {3.38, 0.205}}, 64)), glowing({2.6F, 0.62F, 0.12F}), placed({}), Lamps);
        add(keep(pedestal()), blackLacquer, placed({0, terraceTop, 0}), Subject);
        const std::size_t band = keep(torus(0.016, {56, 6}));
        add(band, gold, placed({0, pedestalTop - 0.012F, 0}, 0, 1.1F), Subject);
        add(band, gold, placed({0, terraceTop + 0.09F, 0}, 0, 1.2F), Subject);
        world_.rest.occluders[0] = glm::vec4(lowered({0, terraceTop + 0.75F, 0}), 1.15F);

        // The ring that frames the teapot.
        const glm::mat4 upright = glm::rotate(placed({0, 1.98F, -1.9F}, 0, 1.6F), glm::radians(90.0F), {1, 0, 0});
        add(keep(torus(0.035, {80, 10})), gold, upright, Setting);
        add(keep(torus(0.009, {80, 5})), glowing({6, 2.2F, 0.5F}), glm::scale(upright, glm::vec3(0.945F)), Lamps);
        add(cube_, blackLacquer, part(placed({}), {0, terraceTop + 0.05F, -1.9F}, {0.6F, 0.05F, 0.16F}), Subject);
    }

    void addTeapot() {
        const auto turning = [](double seconds) {
            return placed({0, pedestalTop, 0}, angleAt(seconds, 24, 0.54), 1.3F);
        };
        Material glaze = redLacquer;
        glaze.doubleSided = true;
        addMoving(keep(teapot(TeapotPart::Body, 9)), glaze, Subject, turning);
        const std::size_t teapotId = world_.rest.objects.back().id;
        addMoving(keep(teapot(TeapotPart::Trim, 8)), gold, Subject, turning);
        world_.rest.objects.back().id = teapotId;
    }

    void addBalls() {
        const std::size_t ball = keep(sphere(36));
        std::size_t occluder = 1;
        const auto addBall = [&](const Material& material, float x, float z, float radius) {
            const glm::vec3 center(x, terraceTop + radius, z);
            add(ball, material, placed(center, 0, radius), Subject);
            world_.rest.occluders.at(occluder++) = glm::vec4(lowered(center), radius);
        };
        addBall(chrome, -2.45F, 0.3F, 0.52F);
        addBall(clay, -1.3F, 2.0F, 0.3F);
        addBall(gold, 1.15F, 2.1F, 0.3F);
        addBall(jade, 1.8F, 2.15F, 0.2F);
        addBall(blackLacquer, -1.95F, 1.95F, 0.17F);
    }

    void addMonitor() {
        const glm::mat4 stand = placed({2.62F, terraceTop, 0.35F}, -0.42F, 0.92F);
        add(cube_, charcoal, part(stand, {0, 0.02F, 0}, {0.32F, 0.02F, 0.22F}), Setting);
        add(cube_, gold, part(stand, {0, 0.3F, -0.06F}, {0.04F, 0.3F, 0.025F}), Setting);
        add(cube_, charcoal, part(stand, {0, 0.85F, 0}, {0.84F, 0.49F, 0.03F}), Setting);
        Mesh screen;
        addSurface(screen, {1, 1}, [](double u, double v) { return glm::dvec3(2 * u - 1, 2 * v - 1, 0); });
        add(keep(std::move(screen)), {Shading::Monitor, {0.05F, 0.07F, 0.12F, 1}},
            part(stand, {0, 0.85F, 0.04F}, {0.8F, 0.45F, 1}), Setting);
    }

    /// A row of shrine gates that leads out across the lake.
    void addGates() {
        Mesh posts;
        addLathe(posts, {{1, 0}, {0.85, 1}}, 12);
        const std::size_t post = keep(std::move(posts));
        Mesh lintel;
        const std::array<glm::dvec2, 5> section{{{0.1, 0}, {0.15, 0.13}, {-0.15, 0.13}, {-0.1, 0}, {0.1, 0}}};
        for (std::size_t side = 0; side < 4; ++side) {
            addSurface(lintel, {10, 1}, [&](double u, double v) {
                const glm::dvec2 across = glm::mix(section[side], section[side + 1], v);
                const double x = 2 * u - 1;
                return glm::dvec3(x * (1.75 + across.y), across.y + 0.17 * x * x, across.x);
            });
        }
        const std::size_t beam = keep(std::move(lintel));
        for (int i = 0; i < 5; ++i) {
            const auto along = static_cast<float>(i);
            const glm::mat4 gate =
                placed({7.0F + 0.55F * along - 0.12F * along * along, 0, -10 - 5.2F * along}, -0.2F, 1.25F);
            for (const float x : {-1.05F, 1.05F}) {
                add(post, vermilion, part(gate, {x, 0, 0}, {0.12F, 2.72F, 0.12F}), Setting);
                add(post, charcoal, part(gate, {x, 0, 0}, {0.16F, 0.35F, 0.16F}), Setting);
            }
            add(cube_, vermilion, part(gate, {0, 2.15F, 0}, {1.45F, 0.075F, 0.05F}), Setting);
            add(cube_, vermilion, part(gate, {0, 2.44F, 0}, {0.07F, 0.22F, 0.04F}), Setting);
            add(beam, vermilion, part(gate, {0, 2.62F, 0}, {0.92F, 1, 0.8F}), Setting);
            add(beam, charcoal, part(gate, {0, 2.75F, 0}, {1, 1, 1.2F}), Setting);
        }
    }

    void addLanterns() {
        const std::size_t paper = keep(lanternPaper());
        const Material flame = glowing({5, 1.5F, 0.3F});
        for (int i = 0; i < 44; ++i) {
            const float bearing = 2.39996F * static_cast<float>(i); // The golden angle spreads them evenly.
            const float distance = 4.9F + 0.012F * static_cast<float>(i * i) + noise(i, 3);
            const glm::vec3 home(distance * std::sin(bearing), 0.012F, distance * std::cos(bearing));
            addMoving(paper, flame, Lamps, [=](double seconds) {
                const float drift = angleAt(seconds, 20, noise(i, 4));
                return placed(
                    home + glm::vec3(0.2F * std::sin(drift), 0.01F * std::sin(7 * drift), 0.2F * std::cos(drift)), 0,
                    0.3F);
            });
        }
        for (int i = 0; i < 26; ++i) {
            const glm::vec3 home(44 * noise(i, 5) - 22, 3.5F + 7.5F * noise(i, 6), -16 - 24 * noise(i, 7));
            addMoving(paper, flame, Lamps, [=](double seconds) {
                const float drift = angleAt(seconds, 30, noise(i, 8));
                return placed(home + glm::vec3(0.5F * std::cos(drift), 0.6F * std::sin(drift), 0), 0, 0.3F);
            });
        }

        // Out of the camera's sight, a large lantern lights the subject from the front, and the night sky from the
        // side.
        const glm::vec3 key(-4.8F, 3, 5.2F);
        add(paper, flame, placed(key - glm::vec3(0, 0.3F, 0), 0, 0.8F), Lamps);
        world_.rest.lamps[0] = {lowered(key), {50, 33, 19}};
        world_.rest.lamps[1] = {lowered({6.4F, 2.8F, 3.2F}), {8, 13, 24}};
    }

    /// Small, bright and quick, for bloom and motion blur.
    void addFireflies() {
        const std::size_t spark = keep(sphere(12));
        for (int i = 0; i < 3; ++i) {
            const auto orbit = [=](double seconds) {
                const float angle = angleAt(seconds, 4, i / 3.0 + 0.13);
                return glm::vec3(1.65F * std::sin(angle),
                                 1.55F + 0.45F * std::sin(angle + 2.1F * static_cast<float>(i)),
                                 1.5F * std::cos(angle));
            };
            addMoving(spark, glowing({0.7F, 6, 10}), Lamps,
                      [=](double seconds) { return placed(orbit(seconds), 0, 0.04F); });
            if (i > 0) continue;
            motions_.emplace_back(
                [=](double seconds, Pose& pose) { pose.lamps[2] = {lowered(orbit(seconds)), {0.08F, 0.3F, 0.4F}}; });
        }
    }

    World world_;
    std::vector<std::function<void(double, Pose&)>> motions_;
    std::size_t cube_ = keep(cube());
};

} // namespace

World showcaseWorld() { return Showcase().build(); }

} // namespace lacquer::scene
