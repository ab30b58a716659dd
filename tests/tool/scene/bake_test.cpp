// The baking library before its maps are rounded to bytes. It lies here for the sake of the glTF writer.

#if LACQUER_EMBREE

#include "gltf_writer.hpp"

#include <lacquer/bake.hpp>

#include <glm/vec2.hpp>
#include <gtest/gtest.h>

#include <numbers>

namespace lacquer::bake {
namespace {

/// The writer's square receives, and a larger one hangs one unit before it, off to one side.
Bake underASquare(const testing::Scratch& scratch, int size) {
    testing::GltfWriter file;
    file.primitive(R"(, "TEXCOORD_1": )" + file.accessor<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0}));
    file.parts["meshes"].back() = ',';
    file.parts["meshes"] += R"({"primitives": [{"indices": 1, "attributes": {"POSITION": 0}}]}])";
    file.parts["nodes"] = R"([{"mesh": 0, "scale": [0.2, 0.2, 1]}, {"mesh": 1, "translation": [0.5, 0.25, 1]}])";
    return {file.write(scratch), {.size = size, .distance = 100}};
}

/// The view factor to a parallel rectangle, one unit away, that has a corner straight ahead.
double viewFactor(double width, double height) {
    const auto term = [](double a, double b) { return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)); };
    return (term(width, height) + term(height, width)) / (2 * std::numbers::pi);
}

TEST(Bake, EachTexelMatchesTheViewFactor) {
    const testing::Scratch scratch;
    Bake bake = underASquare(scratch, 8);
    ASSERT_TRUE(bake.refine(16384));
    const Image map = bake.maps().at(0);
    for (int texel = 0; texel < 64; ++texel) {
        const glm::ivec2 at(texel % 8, texel / 8);
        const glm::dvec2 off = (glm::dvec2(at) - 3.5) / 20.0 - glm::dvec2(0.5, 0.25);
        const double hidden = viewFactor(1 + off.x, 1 + off.y) + viewFactor(1 - off.x, 1 + off.y) +
                              viewFactor(1 + off.x, 1 - off.y) + viewFactor(1 - off.x, 1 - off.y);
        EXPECT_NEAR(map.at(at.x, at.y).r, 1 - hidden, 0.002);
    }
}

TEST(Bake, CancellingAndGoingOnChangesNothing) {
    const testing::Scratch scratch;
    Bake whole = underASquare(scratch, 64);
    Bake pieces = underASquare(scratch, 64);
    whole.refine(40);
    pieces.refine(3);
    pieces.refine(33, [](double) { return false; });
    EXPECT_NE(pieces.maps(), whole.maps());
    pieces.refine(40);
    EXPECT_EQ(pieces.maps(), whole.maps());
}

} // namespace
} // namespace lacquer::bake

#endif
