// Pictures that hold a colour table, whose layout only their contents tell.

#include <lacquer/image.hpp>

#include <glm/glm.hpp>
#include <gtest/gtest.h>

#include <map>

namespace lacquer {
namespace {

using Look = glm::vec3 (*)(glm::vec3 color);
/// Where an entry is, from the picture's top left.
using Place = glm::ivec2 (*)(glm::ivec3 entry);

constexpr int tableSide = 16;

float lumaOf(glm::vec3 color) { return glm::dot(color, {0.2126F, 0.7152F, 0.0722F}); }

/// The largest error in the table that is read from a picture of the look.
float errorOfTable(Look look, Extent size, Place place) {
    const auto forEachEntry = [&](const auto& visit) {
        for (int index = 0; index < tableSide * tableSide * tableSide; ++index) {
            const glm::ivec3 entry = glm::ivec3(index, index / tableSide, index / tableSide / tableSide) % tableSide;
            visit(entry, glm::vec4(look(glm::vec3(entry) / float{tableSide - 1}), 1));
        }
    };
    Image picture = Image::blank(size, Format::Rgba8, Space::Srgb);
    forEachEntry([&](glm::ivec3 entry, glm::vec4 color) {
        picture.set(place(entry).x, size.height - 1 - place(entry).y, color);
    });
    const Image table = decodeImage(encodeImage(picture, "a.png"), "a.png", ReadAs::Table);
    float largest = 0;
    forEachEntry([&](glm::ivec3 entry, glm::vec4 color) {
        largest = std::max(largest, glm::distance(table.at(entry.r, entry.b * tableSide + entry.g), color));
    });
    return largest;
}

TEST(Table, LooksWithLittleColourAreReadInEveryLayout) {
    const std::map<std::string, Look> looks{
        {"black and white", [](glm::vec3 c) { return glm::vec3(lumaOf(c)); }},
        {"sepia", [](glm::vec3 c) { return lumaOf(c) * glm::vec3(1, 0.85F, 0.6F); }},
        {"red filter", [](glm::vec3 c) { return glm::vec3(0.85F * c.r + 0.15F * c.g); }},
        {"blue to yellow", [](glm::vec3 c) { return glm::vec3(lumaOf(c), lumaOf(c), 1 - lumaOf(c)); }},
        {"night", [](glm::vec3 c) { return glm::vec3(0.08F, 0.15F, 0.4F) * c; }},
    };
    const Place strip = [](glm::ivec3 e) { return glm::ivec2(e.b * 16 + e.r, e.g); };
    const Place unity = [](glm::ivec3 e) { return glm::ivec2(e.b * 16 + e.r, 15 - e.g); };
    const Place grid = [](glm::ivec3 e) { return glm::ivec2(e.b % 4 * 16 + e.r, e.b / 4 * 16 + e.g); };
    const Place hald = [](glm::ivec3 e) { return glm::ivec2(e.g % 4 * 16 + e.r, e.b * 4 + e.g / 4); };
    for (const auto& [name, look] : looks) {
        EXPECT_LT(errorOfTable(look, {256, 16}, strip), 0.005) << name;
        EXPECT_LT(errorOfTable(look, {256, 16}, unity), 0.005) << name;
        EXPECT_LT(errorOfTable(look, {64, 64}, grid), 0.005) << name;
        EXPECT_LT(errorOfTable(look, {64, 64}, hald), 0.005) << name;
    }
    const Look negative = [](glm::vec3 c) { return glm::vec3(1 - lumaOf(c)); };
    EXPECT_LT(errorOfTable(negative, {256, 16}, strip), 0.005);
}

} // namespace
} // namespace lacquer
