// The built-in textures. Each is a formula for the grey and the alpha at a point, from -1 to 1 on both axes.

#include "particles/textures.hpp"

#include "particles/motion.hpp"

#include <lacquer/detail/pictures.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/particles.hpp>

#include <glm/common.hpp>

#include <numbers>

namespace lacquer::particles {
namespace {

using glm::smoothstep;

constexpr float wholeTurn = 2 * std::numbers::pi_v<float>;

struct Ink {
    float alpha = 0;
    float grey = 1;
};

/// From 0 to 1.
float latticeValue(glm::ivec2 cell, int layer) {
    const glm::uvec2 bits(cell);
    return static_cast<float>(motion::scrambled(bits.x * 0x9e3779b1U + bits.y * 0x85ebca77U + layer) >> 8) / (1 << 24);
}

/// Value noise of four octaves, from 0 to 1.
float clouds(glm::vec2 p) {
    float sum = 0;
    float weight = 8.0F / 15;
    for (int octave = 0; octave < 4; ++octave) {
        const glm::ivec2 cell = glm::floor(p);
        const glm::vec2 way = smoothstep(0.0F, 1.0F, p - glm::vec2(cell));
        const auto row = [&](int y) {
            return glm::mix(latticeValue(cell + glm::ivec2(0, y), octave),
                            latticeValue(cell + glm::ivec2(1, y), octave), way.x);
        };
        sum += weight * glm::mix(row(0), row(1), way.y);
        weight /= 2;
        p = {1.6F * p.x + 1.2F * p.y + 5, 1.6F * p.y - 1.2F * p.x}; // Turned, so that the lattices do not line up.
    }
    return sum;
}

float bell(float x) { return std::exp(-x * x); }
/// 1 in the middle, and 0 at the edge of the cell.
float fadeToEdge(float radius) { return 1 - smoothstep(0.75F, 0.98F, radius); }
/// A bright line with a faint halo, at this distance from its middle.
float stroke(float distance) { return std::min(bell(distance / 0.007F) + 0.1F * bell(distance / 0.03F), 1.0F); }

float distanceToLine(glm::vec2 p, glm::vec2 from, glm::vec2 to) {
    const glm::vec2 along = to - from;
    const float share = glm::clamp(glm::dot(p - from, along) / std::max(glm::dot(along, along), 1e-9F), 0.0F, 1.0F);
    return glm::distance(p, from + along * share);
}

Ink square(glm::vec2 /*p*/, float /*age*/) { return {1}; }

Ink glow(glm::vec2 p, float /*age*/) { return {bell(2.4F * glm::length(p)) * fadeToEdge(glm::length(p))}; }

Ink star(glm::vec2 p, float /*age*/) {
    const float radius = glm::length(p);
    const float rays = bell(p.x / 0.025F) + bell(p.y / 0.025F);
    const float light = bell(radius / 0.13F) + 0.12F * bell(radius / 0.4F) + rays * bell(radius / 0.5F);
    return {std::min(light, 1.0F) * fadeToEdge(radius)};
}

Ink ring(glm::vec2 p, float /*age*/) {
    const float outside = glm::length(p) - 0.86F;
    return {bell(outside / (outside > 0 ? 0.04F : 0.11F)) * (1 - smoothstep(0.08F, 0.13F, outside))};
}

/// A puff, lit from above, that rolls and thins out.
Ink smoke(glm::vec2 p, float age) {
    const glm::vec2 place = p * (2.6F - 0.9F * age) + glm::vec2(11, 7 - 0.8F * age);
    const float billow = clouds(place);
    const float radius = glm::length(p);
    const float density = smoothstep(0.0F, 0.75F + 0.5F * age, 1.5F * billow + 0.3F - 1.25F * radius);
    const float lit = glm::clamp(0.62F + 2.2F * (billow - clouds(place + glm::vec2(0.08F, 0.22F))), 0.2F, 1.0F);
    return {density * fadeToEdge(radius), lit};
}

/// A tongue of fire that tears into wisps.
Ink flame(glm::vec2 p, float age) {
    const glm::vec2 rising(p.x * 2.2F + 3, p.y * 1.3F - 2.2F * age);
    const glm::vec2 bent(p.x + 0.75F * (clouds(rising + 9.0F) - 0.5F) * (0.9F + 0.6F * p.y), p.y);
    const float body = 1 - glm::length(glm::vec2(bent.x * (1.55F + 0.75F * bent.y), bent.y));
    const float heat = body + (clouds(rising * 1.6F + bent.x) - 0.55F) * (0.7F + 0.9F * age) - 0.3F * age;
    return {smoothstep(0.08F, 0.3F, heat) * fadeToEdge(glm::length(p)), 0.35F + 0.65F * smoothstep(0.15F, 0.8F, heat)};
}

Ink scorch(glm::vec2 p, float /*age*/) {
    const float radius = glm::length(p);
    const float rays = clouds(p / std::max(radius, 1e-3F) * 5.0F + 20.0F);
    const float burn = 0.3F + 0.6F * rays + 0.4F * clouds(p * 7.0F) - 1.05F * radius;
    return {smoothstep(0.0F, 0.45F, burn) * fadeToEdge(radius)};
}

/// A band of made-up letters. Each is a few strokes between the points of a small grid.
Ink runes(glm::vec2 p, float /*age*/) {
    constexpr int letters = 28;
    const float radius = glm::length(p);
    float nearest = std::min({std::abs(radius - 0.95F), std::abs(radius - 0.92F), std::abs(radius - 0.72F)});
    if (radius < 0.7F || radius > 0.94F) return {stroke(nearest)};
    const float around = (std::atan2(p.y, p.x) / wholeTurn + 0.5F) * letters;
    const int letter = static_cast<int>(around) % letters;
    const glm::vec2 inLetter((glm::fract(around) - 0.5F) * wholeTurn / letters * radius, radius - 0.82F);
    const auto point = [&](int number) {
        const glm::vec2 pick(latticeValue({letter, number}, 0), latticeValue({letter, number}, 1));
        return (glm::floor(pick * 3.0F) - 1.0F) * glm::vec2(0.04F, 0.058F);
    };
    nearest = std::min(nearest, distanceToLine(inLetter, {point(0).x, -0.058F}, {point(0).x, 0.058F}));
    for (int number = 0; number < 3; ++number)
        nearest = std::min(nearest, distanceToLine(inLetter, point(number), point(number + 1)));
    return {stroke(nearest)};
}

/// A star of seven points, in circles.
Ink sigil(glm::vec2 p, float /*age*/) {
    constexpr int points = 7;
    const auto tip = [](int number) { return 0.84F * motion::onCircle(static_cast<float>(number) / points); };
    const float radius = glm::length(p);
    float nearest = std::min({std::abs(radius - 0.84F), std::abs(radius - 0.15F), std::abs(radius - 0.52F)});
    for (int number = 0; number < points; ++number)
        nearest = std::min({nearest, distanceToLine(p, tip(number), tip(number + 3)),
                            std::abs(glm::distance(p, tip(number)) - 0.09F)});
    return {stroke(nearest)};
}

/// For ribbons, whose length lies along x.
Ink streak(glm::vec2 p, float /*age*/) { return {bell(2.2F * p.y) * fadeToEdge(std::abs(p.y))}; }

/// For the sweep of a blade, whose tip is at the top.
Ink slash(glm::vec2 p, float /*age*/) {
    const float height = 0.5F + 0.5F * p.y;
    const float fibres = smoothstep(0.3F, 0.8F, clouds({p.x * 0.5F + 4, p.y * 9}));
    const float body = height * height * (0.08F + 0.5F * fibres) * smoothstep(0.0F, 0.5F, height - 0.35F * (p.x + 1));
    return {std::min(body + bell((height - 0.94F) / 0.022F), 1.0F) * (1 - smoothstep(0.95F, 0.995F, height))};
}

struct Formula {
    std::string_view name;
    Ink (*paint)(glm::vec2 point, float age); ///< The age runs from 0 in the first cell to 1 in the last.
    int cellSide;
    int cellsAcross = 1;
};

constexpr auto formulas = std::to_array<Formula>({{"glow", glow, 64},
                                                  {"star", star, 128},
                                                  {"ring", ring, 256},
                                                  {"smoke", smoke, 96, 4},
                                                  {"flame", flame, 96, 4},
                                                  {"scorch", scorch, 256},
                                                  {"runes", runes, 512},
                                                  {"sigil", sigil, 384},
                                                  {"streak", streak, 32},
                                                  {"slash", slash, 192},
                                                  {"square", square, 1}});

} // namespace

Sprite spriteOf(const Image& picture, const std::string& path) {
    if (picture.kind != TextureKind::Flat) refusePicture(path, "a volume cannot be a particle's texture");
    if (std::max(picture.size.width, picture.size.height) > limits::textureSide)
        refusePicture(path, "the picture is " + sizeText(picture.size) + ", and a particle's texture can be at most " +
                                std::to_string(limits::textureSide) + " a side");
    Image image = picture.converted(Format::Rgba32F, Space::Linear);
    changePixels(image, [](const glm::vec4& pixel) { return glm::vec4(glm::vec3(pixel) * pixel.a, pixel.a); });
    return {std::move(image)};
}

std::optional<Sprite> paintTexture(std::string_view name) {
    const int index = indexOf(formulas, name);
    if (index < 0) return std::nullopt;
    const auto [_, paint, cellSide, across] = formulas[index];
    const int side = cellSide * across;
    Image image = Image::blank({side, side}, Format::Rgba32F, Space::Linear);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const int cell = (across - 1 - y / cellSide) * across + x / cellSide;
            const glm::vec2 point = (glm::vec2(x % cellSide, y % cellSide) + 0.5F) * (2.0F / cellSide) - 1.0F;
            const Ink ink = paint(point, static_cast<float>(cell) / std::max(across * across - 1, 1));
            image.set(x, y, glm::vec4(glm::vec3(ink.grey), 1) * ink.alpha);
        }
    }
    return Sprite{std::move(image), glm::ivec2(across)};
}

std::vector<std::string> builtinTextures() {
    std::vector<std::string> names = namesOf(formulas);
    names.emplace_back(noTexture);
    return names;
}

} // namespace lacquer::particles
