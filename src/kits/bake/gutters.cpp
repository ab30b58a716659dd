#include "bake/gutters.hpp"

#include <glm/ext/vector_int2_sized.hpp>

#include <algorithm>

namespace lacquer::bake {
namespace {

/// Far enough outside any map to lose to each of its texels, and near enough for the distance's square to fit an int.
constexpr glm::i16vec2 nowhere(-16384);

/// Gives each texel the nearest source that a neighbour knows of, in a sweep down and a sweep up: Danielsson,
/// "Euclidean Distance Mapping" (1980).
void spreadNearest(std::vector<glm::i16vec2>& sources, int size) {
    const auto consider = [&](const glm::ivec2& texel, const glm::ivec2& step) {
        const glm::ivec2 neighbour = texel + step;
        if (std::min(neighbour.x, neighbour.y) < 0 || std::max(neighbour.x, neighbour.y) >= size) return;
        const auto distanceSquared = [&](const glm::i16vec2& source) {
            const glm::ivec2 apart = glm::ivec2(source) - texel;
            return apart.x * apart.x + apart.y * apart.y;
        };
        glm::i16vec2& best = sources[texel.y * size + texel.x];
        const glm::i16vec2 offered = sources[neighbour.y * size + neighbour.x];
        if (distanceSquared(offered) < distanceSquared(best)) best = offered;
    };
    for (const int down : {1, -1}) {
        for (int row = 0; row < size; ++row) {
            const int y = down > 0 ? row : size - 1 - row;
            for (int x = 0; x < size; ++x) consider({x, y}, {0, -down});
            for (int x = 0; x < size; ++x) consider({x, y}, {-1, 0});
            for (int x = size - 1; x >= 0; --x) consider({x, y}, {1, 0});
        }
    }
}

} // namespace

Plane filledPlane(const Sheet& sheet) {
    Plane plane(static_cast<std::size_t>(sheet.size) * sheet.size, glm::vec2(1));
    std::vector<glm::i16vec2> sources(plane.size(), nowhere);
    for (const Texel& texel : sheet.texels) {
        if (texel.samples == 0) continue;
        plane[texel.place] = glm::dvec2(texel.light) / (static_cast<double>(texel.samples) * fullLight);
        sources[texel.place] = {texel.place % sheet.size, texel.place / sheet.size};
    }
    spreadNearest(sources, sheet.size);
    for (std::size_t place = 0; place < plane.size(); ++place)
        if (sources[place] != nowhere) plane[place] = plane[sources[place].y * sheet.size + sources[place].x];
    return plane;
}

} // namespace lacquer::bake
