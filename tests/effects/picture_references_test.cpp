// Effects on a plain picture, against the same done by brute force on the CPU.

#include "effects/references.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::testing {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

vec2 middleOf(int x, int y) { return vec2(x, y) + 0.5F; }
vec2 toward(float degrees) { return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))}; }
vec4 grey(float light) { return {vec3(light), 1}; }

struct Lamp {
    vec2 center;
    float radius;
    float light;
};

Picture lamps(Extent size, const std::vector<Lamp>& all) {
    return Picture::of(size, [&](int x, int y) {
        float light = 0;
        for (const Lamp& lamp : all)
            light +=
                lamp.light * std::clamp(lamp.radius + 0.5F - glm::distance(middleOf(x, y), lamp.center), 0.0F, 1.0F);
        return grey(light);
    });
}

/// Red, interpolated between the pixels' centres.
float redAt(const Picture& picture, vec2 point) {
    const vec2 low = glm::floor(point - 0.5F);
    const vec2 t = point - 0.5F - low;
    const auto at = [&](int x, int y) {
        return picture.at(static_cast<int>(low.x) + x, static_cast<int>(low.y) + y).r;
    };
    return std::lerp(std::lerp(at(0, 0), at(1, 0), t.x), std::lerp(at(0, 1), at(1, 1), t.x), t.y);
}

/// Red at each whole degree of a circle.
std::vector<float> around(const Picture& picture, vec2 center, float radius) {
    std::vector<float> values(360);
    for (std::size_t at = 0; at < values.size(); ++at)
        values[at] = redAt(picture, center + radius * toward(static_cast<float>(at)));
    return values;
}

/// How many times a closed row of values rises through the middle of its range.
int peaksOf(const std::vector<float>& values) {
    const float level = (std::ranges::min(values) + std::ranges::max(values)) / 2;
    int count = 0;
    for (std::size_t at = 0; at < values.size(); ++at)
        count += values[at] < level && values[(at + 1) % values.size()] >= level ? 1 : 0;
    return count;
}

class PictureReferences : public References {};

TEST_F(PictureReferences, GodRaysComeFromOneOfTwoLamps) {
    const Extent size{80, 45};
    const Lamp first{{28, 25}, 4, 9};
    const Picture one = lamps(size, {first});
    const Picture both = lamps(size, {first, {{46, 22}, 4, 9 * 0.95F}});
    // The light on the way to the first lamp, in small steps, with the effect's threshold, compression and fading.
    const Picture glow = Picture::of(size, [&](int x, int y) {
        const float excess = std::max(one.at(x, y).r - 0.5F, 0.0F);
        const float near = 1 - glm::smoothstep(0.0F, 22.5F, glm::distance(middleOf(x, y), first.center));
        return grey(near * excess / (1 + 0.5F * excess));
    });
    const Picture truth = Picture::of(size, [&](int x, int y) {
        vec2 sum{0};
        for (int i = 0; i < 64; ++i) {
            const float way = (static_cast<float>(i) + 0.5F) / 32;
            sum += std::exp(-0.7F * way) * vec2(redAt(glow, glm::mix(first.center, middleOf(x, y), std::exp(-way))), 1);
        }
        return grey(both.at(x, y).r + 0.8F * sum.x / sum.y);
    });
    const UseDesc rays = use("god_rays", {{"tint", "#ffffff"}, {"shafts", 0}});
    EXPECT_LT(error("god_rays", truth, filtered(rays, both)), 0.065);

    // They stay with that lamp when the other becomes a little brighter, and leave it for a much brighter one.
    show(lamps(size, {first, {{46, 22}, 4, 10}}));
    EXPECT_NEAR(frames().at(18, 25).r, truth.at(18, 25).r, 0.02);
    show(lamps(size, {first, {{46, 22}, 4, 20}}));
    EXPECT_LT(frames().at(18, 25).r, 0.1 * truth.at(18, 25).r);
}

TEST_F(PictureReferences, GodRaysShowShaftsWhereNothingCastsAShadow) {
    const Lamp sun{{64, 64}, 10, 9};
    const auto ring = [&](double shafts) {
        return around(filtered(use("god_rays", {{"shafts", shafts}}), lamps({128, 128}, {sun})), sun.center, 40);
    };
    const std::vector<float> even = ring(0);
    const std::vector<float> broken = ring(0.8);
    EXPECT_LT(std::ranges::max(even), 1.1F * std::ranges::min(even));
    EXPECT_GT(std::ranges::max(broken), 5 * std::ranges::min(broken));
    EXPECT_GT(peaksOf(broken), 10);
}

TEST_F(PictureReferences, LensFlareHasSpikesARingAndGhostsOfTheIris) {
    const Extent size{320, 180};
    const vec2 middle{160, 90};
    const Lamp lamp{{60, 120}, 3, 40};
    const Picture picture = lamps(size, {lamp});
    const auto only = [&](const char* part, int blades) {
        std::vector<NamedValue> params{{"blades", blades}, {"dispersion", 0}};
        for (const std::string name : {"ghosts", "halo", "starburst"}) params.push_back({name, name == part ? 1 : 0});
        return filtered(use("lens_flare", params), picture);
    };
    // A spike goes out both ways from each side, so an even number of sides share them.
    for (const auto& [blades, spikes] : {std::pair{6, 6}, {5, 10}}) {
        EXPECT_EQ(peaksOf(around(only("starburst", blades), lamp.center, 35)), spikes);
        // The largest ghost has a radius of 0.16, so this circle passes through its corners and outside its sides.
        EXPECT_EQ(peaksOf(around(only("ghosts", blades), glm::mix(middle, lamp.center, -1.15F), 0.148F * 180)), blades);
    }
    const Picture ring = only("halo", 6);
    const vec2 center = glm::mix(middle, lamp.center, 0.4F);
    for (const float degrees : {0.0F, 45.0F, 200.0F, 270.0F}) {
        const auto at = [&](float radius) { return redAt(ring, center + 180 * radius * toward(degrees)); };
        EXPECT_GT(at(0.45F), 0.01F) << degrees;
        EXPECT_LT(at(0.41F) + at(0.49F), 1e-4F) << degrees;
    }
}

TEST_F(PictureReferences, LensFlareGlidesWithItsLightAndAddsUp) {
    const Extent size{160, 90};
    const auto flare = [&](const std::vector<Lamp>& all) { return filtered(use("lens_flare"), lamps(size, all)); };
    // Moving over one whole cell of the search, the light's ghost and spikes keep their brightness.
    std::vector<float> ghosts;
    std::vector<float> stars;
    for (int i = 0; i < 7; ++i) {
        const vec2 center = vec2(14, 60) + 1.4F * static_cast<float>(i);
        const Picture got = flare({{center, 3, 20}});
        ghosts.push_back(redAt(got, glm::mix(vec2(80, 45), center, -0.7F)));
        stars.push_back(std::ranges::max(around(got, center, 10)));
    }
    EXPECT_LT(std::ranges::max(ghosts), 1.1F * std::ranges::min(ghosts));
    EXPECT_LT(std::ranges::max(stars), 1.25F * std::ranges::min(stars));

    const Lamp first{{40, 56}, 3, 20};
    const Lamp second{{100, 30}, 2, 20};
    const Picture a = flare({first});
    const Picture b = flare({second});
    const Picture sum = Picture::of(size, [&](int x, int y) { return vec4(vec3(a.at(x, y) + b.at(x, y)), 1); });
    EXPECT_LT(error("lens_flare of two lights", sum, flare({first, second})), 1e-3);
}

TEST_F(PictureReferences, StreaksAgreeWithAnExponentialAlongEachRow) {
    const Extent size{160, 60};
    const Picture picture = lamps(size, {{{50, 40}, 4, 4}, {{151, 15}, 5, 2}});
    const float reach = 0.25F * 60;
    const Picture truth = Picture::of(size, [&](int x, int y) {
        float sum = 0;
        for (int from = 0; from < size.width; ++from)
            sum += picture.pixels[y * size.width + from].r * std::exp(-static_cast<float>(std::abs(from - x)) / reach);
        return grey(picture.at(x, y).r + 0.6F * sum / (2 * reach));
    });
    EXPECT_LT(error("streaks", truth, filtered(use("streaks", {{"threshold", 0}, {"tint", "#ffffff"}}), picture)),
              0.035);
}

TEST_F(PictureReferences, BloomTakesATintAndLightsDirt) {
    const Picture picture = lamps({96, 54}, {{{30, 27}, 3, 30}});
    const vec4 plain = filtered(use("bloom"), picture).at(38, 27);
    const vec4 tinted = filtered(use("bloom", {{"tint", "#ff0000"}}), picture).at(38, 27);
    EXPECT_NEAR(tinted.r, plain.r, 1e-4);
    EXPECT_NEAR(tinted.g, 0, 1e-4);

    // A square picture that is dirty in its upper half. A wide view sees the middle of it.
    Image upperHalf = Image::blank({64, 64}, Format::Rgba8, Space::Linear);
    std::ranges::fill(std::span(upperHalf.bytes).last(upperHalf.bytes.size() / 2),
                      decltype(upperHalf.bytes)::value_type{255});
    const OwnedTexture texture = renderer.upload(upperHalf);
    renderer.setTexture("smudge", *texture);
    const Picture dirty = filtered(use("bloom", {{"dirt", 1}, {"dirtMap", "smudge"}}), picture);
    const Picture clean = filtered(use("bloom"), picture);
    EXPECT_GT(dirty.at(30, 35).r, 1.5F * clean.at(30, 35).r);
    EXPECT_NEAR(dirty.at(30, 19).r, clean.at(30, 19).r, 1e-3);
    EXPECT_NEAR(dirty.at(90, 35).r, 0, 1e-3) << "far from the lamp";
}

TEST_F(PictureReferences, AutoExposureIsNotMovedByBarsOrALamp) {
    const Extent size{128, 128};
    const auto exposed = [&](float bars, float lamp) {
        const auto pixel = [&](int x, int y) {
            return grey(y < 16 || y >= 112 ? bars : std::hypot(x - 90, y - 80) < 5 ? lamp : x % 2 == 0 ? 0.1F : 0.4F);
        };
        const Picture got = filtered(use("auto_exposure"), Picture::of(size, pixel));
        return Picture::of({60, 60}, [&](int x, int y) { return got.at(x + 10, y + 30); });
    };
    const Picture truth = Picture::of({60, 60}, [](int x, int) { return grey(x % 2 == 0 ? 0.09F : 0.36F); });
    EXPECT_LT(error("auto_exposure with bars", truth, exposed(0.0006F, 0.2F)), 0.01);
    EXPECT_LT(error("auto_exposure with a lamp", truth, exposed(0, 5000)), 0.01);
}

TEST_F(PictureReferences, SmaaFindsTheAreasOfStraightEdgesAtEveryAngle) {
    for (const float degrees : {3, 14, 30, 40, 49, 68, 84, 97, 130, 141, 172}) {
        const auto halfPlane = [&](int factor) {
            return Picture::of({32 * factor, 32 * factor}, [&](int x, int y) {
                return grey(glm::dot(middleOf(x, y) / static_cast<float>(factor) - 16.2F, toward(degrees)) > 0 ? 1 : 0);
            });
        };
        const auto inner = [](const Picture& p) {
            return Picture::of({20, 20}, [&](int x, int y) { return p.at(x + 6, y + 6); });
        };
        const Picture truth = inner(halfPlane(4).shrunk(4));
        const double left = difference(inner(filtered(use("smaa"), halfPlane(1))), truth).mean /
                            difference(inner(halfPlane(1)), truth).mean;
        EXPECT_LT(left, 0.45) << degrees;
    }
    const Picture box =
        Picture::of({32, 32}, [](int x, int y) { return grey(std::max(x, y) < 20 && std::min(x, y) > 7 ? 1 : 0); });
    EXPECT_LT(difference(filtered(use("smaa", {{"corners", 0}}), box), box).max, 1e-3);
}

TEST_F(PictureReferences, UpscaleComesCloserThanBilinearToALargerFrame) {
    set = {.lamp = 1, .wires = 0.2F};
    camera.up = {0.4F, 1, 0};
    const Picture truth = shot({}, {576, 324}).shrunk(3);
    const auto enlarged = [&](const std::vector<UseDesc>& chain) {
        filter(chain, truth);
        show(truth.shrunk(2));
        return frames();
    };
    EXPECT_LT(error("upscale", truth, enlarged({use("upscale")})), 0.55 * error("bilinear", truth, enlarged({})));
    EXPECT_LT(difference(filtered(use("upscale"), truth, Space::Srgb), truth).max, 1e-3) << "at its own size";
}

TEST_F(PictureReferences, CurvesPassThroughTheirPointsAndNeverOvershoot) {
    const Picture ramp = Picture::of({65, 1}, [](int x, int) { return grey(static_cast<float>(x) / 64); });
    EXPECT_LT(difference(filtered(use("curves"), ramp, Space::Srgb), ramp).max, 1e-3);
    for (const std::vector<double>& points : {std::vector{0.1, 0.12, 0.8, 0.8, 0.9}, {1.0, 0.2, 0.9, 0.85, 0.0}}) {
        const Picture got = filtered(use("curves", {{"green", points}}), ramp, Space::Srgb);
        for (int x = 0; x < 64; ++x) {
            const double rise = points[x / 16 + 1] - points[x / 16];
            EXPECT_GE((got.at(x + 1, 0).g - got.at(x, 0).g) * rise, 0) << x;
            EXPECT_NEAR(got.at(x, 0).g, points[x / 16], x % 16 == 0 ? 1e-3 : std::abs(rise) + 1e-3) << x;
            EXPECT_NEAR(got.at(x, 0).r, ramp.at(x, 0).r, 1e-3) << x;
        }
    }
    const Picture inverted = filtered(use("curves", {{"master", {1, 0.75, 0.5, 0.25, 0}}}), ramp, Space::Srgb);
    EXPECT_NEAR(inverted.at(7, 0).b, 57.0 / 64, 1e-3);
}

TEST_F(PictureReferences, CurvesMixChannelsAndColourEachRangeOfTones) {
    const auto mapped = [&](const std::vector<NamedValue>& params, const vec3& from) {
        return vec3(filtered(use("curves", params), Picture::flat({1, 1}, {from, 1}), Space::Srgb).at(0, 0));
    };
    EXPECT_LT(glm::distance(mapped({{"mixRed", {0, 0.5, 1}}, {"mixBlue", {1, 0, 0}}}, {0.8F, 0.4F, 0.1F}),
                            {0.3F, 0.4F, 0.8F}),
              1e-3);
    const std::vector<NamedValue> tones{
        {"shadows", {0.2, 0, 0}}, {"midtones", {0, 0.2, 0}}, {"highlights", {0, 0, -0.2}}};
    EXPECT_LT(glm::distance(mapped(tones, vec3(0)), {0.2F, 0, 0}), 1e-3);
    EXPECT_LT(glm::distance(mapped(tones, vec3(0.25F)), {0.35F, 0.35F, 0.25F}), 1e-3);
    EXPECT_LT(glm::distance(mapped(tones, vec3(0.5F)), {0.5F, 0.7F, 0.5F}), 1e-3);
    EXPECT_LT(glm::distance(mapped(tones, vec3(1)), {1, 1, 0.8F}), 1e-3);
}

} // namespace
} // namespace lacquer::testing
