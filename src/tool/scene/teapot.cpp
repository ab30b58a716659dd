// The teapot that Martin Newell measured in 1975, as 32 bicubic Bézier patches. They are generated from its outlines:
// the body and lid are turned about the axis, and the handle and spout are tubes between two curves.

#include "scene/shapes.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace lacquer::scene {
namespace {

using Curve = std::array<glm::dvec3, 4>;
using Patch = std::array<Curve, 4>;

constexpr double height = 3.15;

struct Outline {
    TeapotPart part;
    std::array<glm::dvec2, 4> points; ///< Radius and height, running upward.
};

// The lid reaches under the rim, so that no gap shows between them.
const std::array<Outline, 6> outlines{{
    {TeapotPart::Body, {{{0, 0}, {1.425, 0}, {1.5, 0.075}, {1.5, 0.15}}}},
    {TeapotPart::Body, {{{1.5, 0.15}, {1.5, 0.225}, {2, 0.45}, {2, 0.9}}}},
    {TeapotPart::Body, {{{2, 0.9}, {2, 1.35}, {1.75, 1.875}, {1.5, 2.4}}}},
    {TeapotPart::Trim, {{{1.5, 2.4}, {1.4375, 2.53125}, {1.3375, 2.53125}, {1.4, 2.4}}}},
    {TeapotPart::Body, {{{1.4, 2.4}, {1.3, 2.55}, {0.4, 2.55}, {0.2, 2.7}}}},
    {TeapotPart::Trim, {{{0.2, 2.7}, {0, 2.85}, {0.8, 3.15}, {0, 3.15}}}},
}};

/// Where a tube's two sides cross the plane of symmetry, and how far its control points stand out from that plane.
struct Section {
    glm::dvec2 left;
    glm::dvec2 right;
    double width;
};

using Tube = std::array<Section, 7>;

const Tube handle{{{{-1.6, 2.025}, {-1.5, 2.25}, 0.3},
                   {{-2.3, 2.025}, {-2.5, 2.25}, 0.3},
                   {{-2.7, 2.025}, {-3, 2.25}, 0.3},
                   {{-2.7, 1.8}, {-3, 1.8}, 0.3},
                   {{-2.7, 1.575}, {-3, 1.35}, 0.3},
                   {{-2.5, 1.125}, {-2.65, 0.9375}, 0.3},
                   {{-2, 0.9}, {-1.9, 0.6}, 0.3}}};

const Tube spout{{{{1.7, 1.425}, {1.7, 0.6}, 0.66},
                  {{2.6, 1.425}, {3.1, 0.825}, 0.66},
                  {{2.3, 2.1}, {2.4, 2.025}, 0.25},
                  {{2.7, 2.4}, {3.3, 2.4}, 0.25},
                  {{2.8, 2.475}, {3.525, 2.49375}, 0.25},
                  {{2.9, 2.475}, {3.45, 2.5125}, 0.15},
                  {{2.8, 2.4}, {3.2, 2.4}, 0.15}}};

glm::dvec3 bezier(const Curve& p, double t) {
    const double s = 1 - t;
    return s * s * s * p[0] + 3 * s * s * t * p[1] + 3 * s * t * t * p[2] + t * t * t * p[3];
}

void addPatch(Mesh& mesh, const Patch& rows, int cells) {
    addSurface(mesh, {cells, cells}, [&](double u, double v) {
        return bezier({bezier(rows[0], u), bezier(rows[1], u), bezier(rows[2], u), bezier(rows[3], u)}, v) / height;
    });
}

void addTurned(Mesh& mesh, const Outline& outline, int cells) {
    constexpr double bulge = 0.56; // A quarter circle, nearly.
    const Curve axes{{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}}};
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        Patch patch{};
        for (std::size_t row = 0; row < 4; ++row) {
            const glm::dvec3 middle(0, outline.points[row].y, 0);
            const glm::dvec3 from = axes[quarter] * outline.points[row].x;
            const glm::dvec3 to = axes[(quarter + 1) % 4] * outline.points[row].x;
            patch[row] = {middle + from, middle + from + bulge * to, middle + to + bulge * from, middle + to};
        }
        addPatch(mesh, patch, cells);
    }
}

void addTube(Mesh& mesh, const Tube& tube, int cells) {
    for (const std::size_t first : {0U, 3U}) {
        Patch front{};
        Patch back{};
        for (std::size_t row = 0; row < 4; ++row) {
            const auto& [left, right, width] = tube[first + row];
            front[row] = {{{left, 0}, {left, width}, {right, width}, {right, 0}}};
            back[row] = {{{right, 0}, {right, -width}, {left, -width}, {left, 0}}};
        }
        addPatch(mesh, front, cells);
        addPatch(mesh, back, cells);
    }
}

} // namespace

Mesh teapot(TeapotPart part, int cellsPerPatch) {
    Mesh mesh;
    for (const Outline& outline : outlines)
        if (outline.part == part) addTurned(mesh, outline, cellsPerPatch);
    if (part == TeapotPart::Body)
        for (const Tube& tube : {handle, spout}) addTube(mesh, tube, cellsPerPatch);
    return mesh;
}

World teapotWorld() {
    World world;
    world.meshes = {teapot(TeapotPart::Body, 12), teapot(TeapotPart::Trim, 12)};
    world.materials = {{.shading = Shading::ByNormal, .roughness = 0.3F, .doubleSided = true}};
    world.rest.objects = {{.mesh = 0}, {.mesh = 1}};
    world.animate = [](double seconds, Pose& pose) {
        const auto angle = static_cast<float>(std::fmod(seconds / 12, 1.0) * fullTurn);
        const glm::mat4 centered = glm::translate(glm::scale(glm::mat4(1), glm::vec3(1.6F)), {0, -0.5F, 0});
        for (Object& object : pose.objects) object.transform = glm::rotate(centered, angle, {0, 1, 0});
    };
    world.bounds = {{-1.75F, -0.8F, -1.75F}, {1.75F, 0.8F, 1.75F}};
    world.camera = {.position = {0, 1.4F, 4}};
    return world;
}

} // namespace lacquer::scene
