// Effects against formulas and CPU references.

#include "effects/studio.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace lacquer::testing {
namespace {

using glm::vec3;
using glm::vec4;

const vec3 rec709{0.2126F, 0.7152F, 0.0722F};

Picture pointOfLight(Extent size, int x, int y, float light) {
    return Picture::of(size, [&](int i, int j) { return vec4(vec3(i == x && j == y ? light : 0), 1); });
}

/// The sum of red, and its centre of mass.
glm::dvec3 mass(const Picture& picture) {
    glm::dvec3 sum{0};
    for (int y = 0; y < picture.size.height; ++y)
        for (int x = 0; x < picture.size.width; ++x) sum += glm::dvec3(x, y, 1) * double{picture.at(x, y).r};
    return {sum.x / sum.z, sum.y / sum.z, sum.z};
}

Picture gaussian(Picture picture, float sigma) {
    const int reach = static_cast<int>(4 * sigma) + 1;
    std::vector<float> weights;
    for (int i = -reach; i <= reach; ++i)
        weights.push_back(std::exp(-0.5F * static_cast<float>(i * i) / (sigma * sigma)));
    for (const int vertical : {0, 1})
        picture = Picture::of(picture.size, [&](int x, int y) {
            vec4 sum{0};
            for (int i = -reach; i <= reach; ++i)
                sum += weights[i + reach] * picture.at(x + i * (1 - vertical), y + i * vertical);
            return sum / sum.a;
        });
    return picture;
}

class Answers : public Studio {
protected:
    void expectMaps(const UseDesc& effect, vec3 from, vec3 to, float tolerance = 1e-3F, Space space = Space::Linear) {
        const vec4 got = filtered(effect, Picture::flat({1, 1}, {from, 1}), space).at(0, 0);
        for (int i = 0; i < 3; ++i) EXPECT_NEAR(got[i], to[i], tolerance) << effect.use.text << " of " << from[i];
    }

    /// How far a chain's frame is from one with 64 samples in each pixel, over how far the plain frame is.
    double aliasingLeft(const UseDesc& effect, int count) {
        const Extent size{80, 45};
        const Picture truth = shot({}, {8 * size.width, 8 * size.height}, count).shrunk(8);
        return difference(shot({effect}, size, count), truth).mean / difference(shot({}, size, count), truth).mean;
    }
};

TEST_F(Answers, NeutralToneCurveHasItsPublishedValues) {
    const UseDesc neutral = use("tonemap", {{"curve", "neutral"}});
    expectMaps(neutral, vec3(0.18F), vec3(0.14F), 1e-5F);
    expectMaps(neutral, vec3(1), vec3(0.869091F), 1e-5F);
    expectMaps(neutral, vec3(4), vec3(0.983256F), 1e-5F);
    expectMaps(neutral, {4, 2, 1}, {0.983256F, 0.639951F, 0.468299F}, 1e-5F);
    expectMaps(use("tonemap", {{"curve", "reinhard"}, {"exposure", 1}}), {0.5F, 1.5F, 0}, {0.5F, 0.75F, 0});
}

TEST_F(Answers, ToneCurvesRiseFromBlackToWhiteAndKeepGreyGrey) {
    const Picture ramp = Picture::of({64, 1}, [](int x, int) { return vec4(vec3(std::exp2(x / 3.0 - 13)), 1); });
    for (const char* curve : {"neutral", "agx", "aces", "reinhard"}) {
        const Picture mapped = filtered(use("tonemap", {{"curve", curve}}), ramp);
        EXPECT_TRUE(std::ranges::is_sorted(mapped.pixels, {}, [](const vec4& p) { return p.g; })) << curve;
        EXPECT_NEAR(mapped.at(0, 0).g, 0, 1e-3) << curve;
        EXPECT_NEAR(mapped.at(32, 0).g, 0.2, 0.05) << curve;
        EXPECT_NEAR(mapped.at(63, 0).g, 0.995, 0.0051) << curve;
        for (const vec4& pixel : mapped.pixels) EXPECT_NEAR(pixel.r, pixel.b, 2e-3) << curve;
        expectMaps(use("tonemap", {{"curve", curve}}), vec3(INFINITY), vec3(1), 0.01F);
    }
}

TEST_F(Answers, GradeFollowsItsFormulas) {
    const vec3 color{0.5F, 0.25F, 0.125F};
    expectMaps(use("grade"), {7, 0.25F, 0}, {7, 0.25F, 0});
    expectMaps(use("grade", {{"exposure", 2}}), color, 4.0F * color);
    expectMaps(use("grade", {{"contrast", 2}}), color, color * color / 0.18F);
    expectMaps(use("grade", {{"saturation", 0}}), color, vec3(glm::dot(color, rec709)));
    expectMaps(use("grade", {{"lift", {0.1, 0.1, 0.1}}}), {0, 0.5F, 1}, {0.1F, 0.55F, 1});
    expectMaps(use("grade", {{"gain", {2, 1, 0}}, {"gamma", {1, 2, 1}}}), color, {1, 0.5F, 0});
    const vec3 warm = filtered(use("grade", {{"temperature", 0.5}}), Picture::flat({1, 1}, vec4(1))).at(0, 0);
    EXPECT_GT(warm.r, 1.4F * warm.b);
    EXPECT_NEAR(glm::dot(warm, rec709), 1, 1e-3);
}

TEST_F(Answers, SimpleStylesFollowTheirFormulas) {
    const vec3 color{0.8F, 0.45F, 0.1F};
    expectMaps(use("grayscale"), color, vec3(glm::dot(color, rec709)));
    expectMaps(use("invert"), color, 1.0F - color, 1e-3F, Space::Srgb);
    expectMaps(use("posterize", {{"levels", 5}}), color, {0.75F, 0.5F, 0}, 1e-3F, Space::Srgb);
    expectMaps(use("emboss"), color, vec3(0.5F), 1e-3F, Space::Srgb);
    expectMaps(use("edges"), color, vec3(0), 1e-3F, Space::Srgb);
}

TEST_F(Answers, BlurAgreesWithAGaussian) {
    std::mt19937 random(1);
    const Picture picture = Picture::of({91, 67}, [&](int x, int y) {
        return vec4(static_cast<float>(random() % 2), (x / 13 + y / 7) % 2, x == 0 || y > x, 1);
    });
    const Picture point = pointOfLight(picture.size, 44, 31, 100);
    for (const float sigma : {0.5F, 1.0F, 2.9F, 3.1F, 5.0F, 7.9F, 8.1F, 16.1F}) {
        const UseDesc blur = use("blur", {{"radius", sigma / 67}});
        EXPECT_LT(difference(filtered(blur, picture), gaussian(picture, sigma)).max, 0.01) << sigma;
        const Picture bell = gaussian(point, sigma);
        EXPECT_LT(difference(filtered(blur, point), bell).max, 0.03 * bell.at(44, 31).r) << sigma;
    }
    EXPECT_LT(difference(filtered(use("blur", {{"radius", 0}}), picture), picture).max, 1e-4);
}

TEST_F(Answers, BlurLeavesNoDarkFringe) {
    const auto disc = [](int x, int y) { return std::hypot(x - 32, y - 32) < 12 ? vec4(1, 0.5F, 0, 1) : vec4(0); };
    const Picture blurred = filtered(use("blur", {{"radius", 0.06}}), Picture::of({65, 65}, disc));
    EXPECT_NEAR(blurred.at(44, 32).a, 0.42, 0.05);
    for (const vec4& pixel : blurred.pixels) EXPECT_TRUE(pixel.a < 0.1F || std::abs(pixel.r - 1) < 0.015F) << pixel.r;
}

TEST_F(Answers, BloomKeepsAPointCentredAndItsLightWhole) {
    const UseDesc bloom = use("bloom", {{"intensity", 1}, {"radius", 0.05}, {"fireflyLimit", 65000}});
    for (const Extent size : {Extent{255, 255}, {301, 171}, {213, 359}, {256, 256}}) {
        const int x = size.width / 2;
        const int y = size.height / 2;
        const Picture glow = filtered(bloom, pointOfLight(size, x, y, 500));
        const glm::dvec3 centre = mass(glow);
        EXPECT_NEAR(centre.x, x, size.width % 2 == 1 ? 0.01 : 0.51) << size.width;
        EXPECT_NEAR(centre.y, y, size.height % 2 == 1 ? 0.01 : 0.51) << size.width;
        EXPECT_NEAR(centre.z, 500, 10) << size.width;
        const float right = glow.at(x + 12, y).r + glow.at(x - 12, y).r;
        EXPECT_GT(right, 0.01) << size.width;
        EXPECT_NEAR(glow.at(x, y + 12).r + glow.at(x, y - 12).r, right, 0.2 * right) << size.width;
    }
    expectMaps(use("bloom"), {3, 0.5F, 0.1F}, {3, 0.5F, 0.1F});
}

TEST_F(Answers, BloomTamesFireflies) {
    const auto glow = [&](float light) {
        return filtered(use("bloom"), pointOfLight({64, 64}, 32, 32, light)).at(36, 32).r;
    };
    EXPECT_NEAR(glow(2) / glow(1), 2, 0.1);
    EXPECT_LT(glow(20000) / glow(2000), 1.1);
}

TEST_F(Answers, AutoExposureStartsRightAndAdaptsInItsTime) {
    filter({use("auto_exposure", {{"darkenTime", 0.5}})}, Picture::flat({20, 10}, {0.02F, 0.02F, 0.02F, 1}));
    EXPECT_NEAR(frames().at(3, 3).g, 0.18, 1e-3);
    show(Picture::flat({20, 10}, {0.32F, 0.32F, 0.32F, 1}));
    EXPECT_NEAR(std::log2(frames(30).at(3, 3).g / 0.18), 4 / std::exp(1), 0.01);
}

TEST_F(Answers, DitherKeepsTheMeanOfEveryToneAndLeavesBlackAndWhite) {
    for (const char* pattern : {"noise", "bayer"})
        for (const float level : {0.0F, 0.3F, 1.7F, 100.25F, 255.0F}) {
            const Picture flat = Picture::flat({64, 64}, vec4(vec3(level / 255), 1));
            const Picture dithered = filtered(use("dither", {{"pattern", pattern}}), flat, Space::Srgb);
            EXPECT_NEAR(dithered.shrunk(64).at(0, 0).r * 255, level, 0.035) << pattern;
            EXPECT_LE(difference(dithered, flat).max * 255, level == std::floor(level) ? 1e-3 : 1.51) << pattern;
            for (const vec4& pixel : dithered.pixels) ASSERT_NEAR(std::remainder(pixel.r * 255, 1), 0, 1e-3);
        }
}

TEST_F(Answers, NoiseIsTheSameIntegersOnEveryDriver) {
    const auto hash = [](std::uint32_t x) {
        x = (x ^ (x >> 16)) * 0x7feb352dU;
        x = (x ^ (x >> 15)) * 0x846ca68bU;
        return x ^ (x >> 16);
    };
    const Picture expected = Picture::of({32, 32}, [&](std::uint32_t x, std::uint32_t y) {
        return vec4(static_cast<float>(hash(x * 0x9e3779b1U + y * 0x85ebca77U + hash(8)) >> 8) / 16777216);
    });
    renderer.addFile("noise.frag", "#version 330\n#include \"lacquer/noise.glsl\"\nout vec4 color;\n"
                                   "void main() { color = vec4(random(ivec2(gl_FragCoord.xy), 7)); }");
    EXPECT_LT(difference(filtered(use("noise.frag"), expected), expected).max, 1e-3);
}

TEST_F(Answers, AntiAliasingComesCloserToASupersampledFrame) {
    set = {.lamp = 1, .plain = true};
    camera.up = {0.15F, 1, 0};
    EXPECT_LT(aliasingLeft(use("fxaa"), 1), 0.8);
    EXPECT_LT(aliasingLeft(use("taa"), 24), 0.4);
    set.speed = 2;
    EXPECT_LT(aliasingLeft(use("taa"), 24), 0.8);
}

TEST_F(Answers, SharpenSteepensASoftEdge) {
    const Picture soft =
        Picture::of({16, 4}, [](int x, int) { return vec4(vec3(0.5 + 0.3 * std::tanh((x - 7.5) / 1.5)), 1); });
    const Picture sharp = filtered(use("sharpen", {{"amount", 4}, {"overshoot", 0}}), soft, Space::Srgb);
    EXPECT_GT(sharp.at(8, 1).r - sharp.at(7, 1).r, 1.5 * (soft.at(8, 1).r - soft.at(7, 1).r));
    for (const vec4& pixel : sharp.pixels) EXPECT_NEAR(pixel.r, 0.5, 0.301);
}

TEST_F(Answers, AnOpenPlaneHasNeitherOcclusionNorOutline) {
    set = {.ball = false, .lamp = 0};
    for (const Camera& pose :
         {Camera{.position = {0, 4, 3}}, Camera{.position = {0, 4, 3}, .reversedDepth = true},
          Camera{.position = {2, 4, 3}, .orthoHeight = 5}, Camera{.position = {0, 5, 0}, .up = {0, 0, 1}}}) {
        camera = pose;
        const Picture plain = shot({}, {161, 91});
        for (const char* name : {"ssao", "outline"})
            EXPECT_LT(difference(shot({use(name)}, plain.size), plain).max, 1e-3) << name;
    }
    camera = {.position = {0, 0.5F, 6}, .up = {0.2F, 1, 0}};
    EXPECT_LT(difference(shot({use("ssao")}, {160, 90}), shot({}, {160, 90})).max, 1e-3) << "out to the horizon";
}

TEST_F(Answers, SsaoShadesWhereTheBallMeetsTheFloor) {
    const Picture plain = shot({}, {160, 90});
    const Picture shaded = shot({use("ssao")}, plain.size);
    EXPECT_LT(shaded.at(80, 26).g, 0.85F * plain.at(80, 26).g);
    EXPECT_NEAR(shaded.at(80, 55).r, plain.at(80, 55).r, 1e-3) << "the ball is convex";
    EXPECT_NEAR(shaded.at(102, 48).g, plain.at(102, 48).g, 1e-3) << "the floor far behind it gets no halo";
}

TEST_F(Answers, FogFollowsTheBeerLambertLaw) {
    set = {.ball = false, .lamp = 0, .plain = true};
    for (const float orthoHeight : {0.0F, 2.0F}) {
        camera = {.position = {0, 3, 4}, .orthoHeight = orthoHeight};
        for (const double falloff : {0.0, 0.5}) {
            const UseDesc fog = use("fog", {{"tint", "#000000"}, {"density", 0.2}, {"start", 0}, {"falloff", falloff}});
            const double thinning = falloff == 0 ? 1 : (1 - std::exp(-3 * falloff)) / (3 * falloff);
            EXPECT_NEAR(shot({fog}, {9, 9}).at(4, 4).r, 0.3 * std::exp(-0.2 * 5 * thinning), 1e-3);
        }
    }
}

TEST_F(Answers, DepthOfFieldKeepsItsFocusSharp) {
    set = {.ball = false, .lamp = 0};
    camera = {.position = {0, 6, 0}, .up = {0, 0, 1}};
    const Picture plain = shot({}, {160, 90});
    const auto change = [&](double focus) {
        return difference(shot({use("depth_of_field", {{"focusDistance", focus}, {"aperture", 0.05}})}, plain.size),
                          plain);
    };
    EXPECT_LT(change(0).max, 1e-3);
    EXPECT_LT(change(6).max, 1e-3);
    EXPECT_GT(change(3).max, 0.02);
    EXPECT_GT(change(12).max, 0.02);
}

TEST_F(Answers, DepthOfFieldBlursEveryPixelOfALargeView) {
    renderer.addFile("rows.frag", "#version 330\nout vec4 color;\n"
                                  "void main() { color = vec4(vec3(int(gl_FragCoord.y) % 4 == 0), 1.0); }");
    const Picture blurred = shot({use("rows.frag"), use("depth_of_field", {{"focusDistance", 0.01}})}, {8, 2160});
    EXPECT_NEAR(blurred.at(4, 1000).g, 0.25, 0.01);
}

TEST_F(Answers, MotionBlurComesCloserToAnOpenShutter) {
    const Extent size{160, 90};
    set = {.lamp = 0, .plain = true};
    EXPECT_LT(difference(shot({use("motion_blur")}, size, 2), shot({}, size, 2)).max, 1e-3) << "at rest";

    Picture exposure = Picture::flat(size, vec4(0));
    for (int i = 0; i < 16; ++i) {
        set.speed = 36 * (0.5F + (static_cast<float>(i) + 0.5F) / 16);
        const Picture instant = shot({}, size, 2);
        for (std::size_t at = 0; at < exposure.pixels.size(); ++at) exposure.pixels[at] += instant.pixels[at] / 16.0F;
    }
    set.speed = 36;
    const Picture blurred = shot({use("motion_blur", {{"shutter", 1}, {"maxLength", 0.2}})}, size, 2);
    EXPECT_LT(difference(blurred, exposure).mean, 0.4 * difference(shot({}, size, 2), exposure).mean);
}

TEST_F(Answers, GodRaysFallAwayFromTheSourceAndFollowTheSun) {
    const Picture lamp =
        Picture::of({90, 90}, [](int x, int y) { return vec4(vec3(std::hypot(x - 60, y - 45) < 4 ? 9 : 0), 1); });
    const Picture rays = filtered(use("god_rays", {{"aim", "center"}, {"center", {0.5, 0.5}}}), lamp);
    EXPECT_GT(rays.at(80, 45).r, 0.05);
    EXPECT_LT(rays.at(40, 45).r + rays.at(60, 65).r, 1e-4);
    const UseDesc onTheLamp = use("god_rays", {{"aim", "center"}, {"center", {60.5 / 90, 45.5 / 90}}});
    EXPECT_LT(difference(filtered(use("god_rays"), lamp), filtered(onTheLamp, lamp)).max, 0.1);
    camera = {};
    EXPECT_LT(difference(filtered(use("god_rays", {{"aim", "direction"}, {"direction", {0, 0, -1}}}), lamp), rays).max,
              0.01);
    EXPECT_LT(difference(filtered(use("god_rays", {{"aim", "direction"}, {"direction", {0, 0, 1}}}), lamp), lamp).max,
              1e-4);
}

TEST_F(Answers, PixelateAveragesEachCell) {
    const Picture picture = Picture::of({24, 12}, [](int x, int y) { return vec4(x % 2, y / 12.0, x / 24.0, 1); });
    const Picture cells = picture.shrunk(4);
    const Picture expected = Picture::of(picture.size, [&](int x, int y) { return cells.at(x / 4, y / 4); });
    EXPECT_LT(difference(filtered(use("pixelate", {{"rows", 3}}), picture), expected).max, 1e-3);
}

TEST_F(Answers, PixelateCountsEveryPixelByItsAlpha) {
    // One pixel in 13 is seen. The largest cell has more pixels than llvmpipe allows a loop rounds.
    const Picture picture = Picture::of({300, 300}, [](int x, int y) {
        return (x + 5 * y) % 13 == 0 ? vec4(x / 300.0, y / 300.0, x % 2, 1) : vec4(900, 900, 900, 0);
    });
    for (const int rows : {1, 7, 30}) {
        const auto cellOf = [&](int x, int y) { return (2 * y + 1) * rows / 600 * rows + (2 * x + 1) * rows / 600; };
        std::vector<vec4> sums(static_cast<std::size_t>(rows) * rows, vec4(0));
        std::vector<float> counts(sums.size());
        for (int y = 0; y < 300; ++y)
            for (int x = 0; x < 300; ++x) {
                sums[cellOf(x, y)] += picture.at(x, y) * picture.at(x, y).a;
                ++counts[cellOf(x, y)];
            }
        const Picture expected = Picture::of(picture.size, [&](int x, int y) {
            const vec4 sum = sums[cellOf(x, y)];
            return vec4(vec3(sum) / sum.a, sum.a / counts[cellOf(x, y)]);
        });
        EXPECT_LT(difference(filtered(use("pixelate", {{"rows", rows}}), picture), expected).max, 1e-3) << rows;
    }
}

TEST_F(Answers, AutoExposureMetersEveryPixel) {
    // Each fourth column is four stops brighter, so the mean is one stop brighter.
    for (const int bright : {0, 1, 2, 3}) {
        const auto pixel = [&](int x, int) { return vec4(vec3(x % 4 == bright ? 16 : 1), 1); };
        const Picture exposed = filtered(use("auto_exposure", {{"centerWeight", 0}}), Picture::of({1024, 9}, pixel));
        EXPECT_NEAR(exposed.at(bright + 1, 4).g, 0.18 / 2, 1e-3) << bright;
    }
}

TEST_F(Answers, SharpenLeavesNoBlackRimAroundTheSun) {
    const auto pixel = [](int x, int) { return vec4(vec3(x < 4 ? INFINITY : 0.5F), 1); };
    const Picture sharp = filtered(use("sharpen"), Picture::of({8, 1}, pixel), Space::Srgb);
    EXPECT_GT(sharp.at(3, 0).r, 1000);
    EXPECT_NEAR(sharp.at(4, 0).r, 0.5 - 0.5 * 0.6 * 0.25, 1e-3);
}

TEST_F(Answers, HalftoneKeepsTones) {
    for (const float tone : {0.0F, 0.1F, 0.5F, 0.9F, 1.0F}) {
        const UseDesc halftone = use("halftone", {{"size", 0.06}, {"paper", "#ffffff"}});
        const Picture flat = Picture::flat({128, 128}, vec4(vec3(tone), 1));
        EXPECT_NEAR(filtered(halftone, flat, Space::Srgb).shrunk(128).at(0, 0).g, tone,
                    tone == std::floor(tone) ? 1e-3 : 0.05);
    }
}

TEST_F(Answers, TrailsHalveInTheirHalfLife) {
    filter({use("trails", {{"halfLife", 0.25}})}, pointOfLight({4, 4}, 1, 1, 1));
    frames();
    show(pointOfLight({4, 4}, 2, 2, 1));
    const Picture later = frames(15);
    EXPECT_NEAR(later.at(1, 1).r, 0.5, 1e-3);
    EXPECT_NEAR(later.at(2, 2).r, 1, 1e-3);
}

} // namespace
} // namespace lacquer::testing
