// What every effect promises.

#include "effects/studio.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::testing {
namespace {

enum Trait : unsigned {
    PixelScale = 1, ///< Its job is to change single pixels.
    Depth = 2,      ///< It reads the scene's buffers.
    Animated = 4,   ///< It changes while the scene stands still.
    Adapts = 8,     ///< What it has measured outlasts a resize.
};

struct Effect {
    const char* name;
    unsigned traits = 0;
    std::vector<NamedValue> params{}; ///< Those that make it plain to see in a small frame.
};

void PrintTo(const Effect& effect, std::ostream* out) { *out << effect.name; }

std::vector<Effect> effects() {
    return {
        {"bloom"},
        {"auto_exposure", Adapts},
        {"tonemap"},
        {"lens_flare"},
        {"god_rays"},
        {"streaks"},
        {"curves", 0, {{"master", {0.1, 0.2, 0.6, 0.8, 1}}, {"shadows", {0, 0.1, 0}}}},
        {"grade", 0, {{"temperature", 0.5}, {"contrast", 1.2}}},
        {"lut"},
        {"dither", PixelScale},
        {"fxaa", PixelScale},
        {"smaa", PixelScale},
        {"upscale", PixelScale, {{"scale", 1.5}}},
        {"taa", PixelScale | Depth | Animated},
        {"sharpen", PixelScale},
        {"ssao", Depth, {{"radius", 1.5}}},
        {"depth_of_field", Depth | Adapts, {{"aperture", 0.04}, {"focusDistance", 3}}},
        {"motion_blur", Depth, {{"shutter", 4}, {"maxLength", 0.2}}},
        {"reflections", Depth, {{"reflectance", 0.6}}},
        {"fog", Depth},
        {"outline", Depth, {{"thickness", 0.011}}},
        {"blur", 0, {{"radius", 0.03}}},
        {"radial_blur"},
        {"chromatic_aberration", 0, {{"amount", 0.05}}},
        {"lens_distortion"},
        {"vignette"},
        {"grain", Animated, {{"size", 0.02}, {"intensity", 0.25}}},
        {"grayscale"},
        {"invert"},
        {"posterize"},
        {"emboss"},
        {"edges"},
        {"pixelate", 0, {{"rows", 10}}},
        {"halftone", 0, {{"size", 0.05}}},
        {"crt", 0, {{"lines", 30}}},
        {"old_film", Animated},
        {"trails", 0, {{"lighten", 0}}},
        {"cinematic", Animated},
        {"retro", 0, {{"rows", 30}}},
    };
}

Picture displayed(const Picture& picture) { return picture.displayed(); }

bool hasEnds(const ParamDesc& param) {
    return param.type == ParamType::Bool || param.type == ParamType::Color || param.type == ParamType::Enum ||
           (!param.min.empty() && !param.max.empty());
}

/// The least and the greatest values of a param, or all of an enum's.
std::vector<Value> extremes(const ParamDesc& param) {
    std::vector<Value> values(param.values.begin(), param.values.end());
    if (param.type == ParamType::Bool) return {0, 1};
    if (param.type == ParamType::Color) return {"#00000000", "#ffffffff"};
    if (param.type == ParamType::Enum) return values;
    for (const Value& end : {param.min, param.max})
        values.emplace_back(std::vector<double>(param.initial.numbers().size(), end.number()));
    return values;
}

// One test for each effect, so that its programs are compiled once.
class EveryEffect : public Studio, public ::testing::WithParamInterface<Effect> {
protected:
    const Effect& effect = GetParam();
    const UseDesc use{.use = effect.name, .params = effect.params};

    void isDescribed() {
        EXPECT_EQ(renderer.check(effect.name), Diagnostics{});
        const auto compositor = renderer.loadCompositor(effect.name);
        EXPECT_NE(compositor->description, "");
        for (const ParamDesc& param : compositor->params) {
            EXPECT_NE(param.description, "") << param.name.text;
            EXPECT_TRUE(hasEnds(param)) << param.name.text;
        }
    }

    void keepsAlpha(Extent size, float alpha) {
        set = {.speed = 3, .alpha = alpha};
        const Picture picture = shot({use}, size, 2);
        float worst = 0;
        for (const glm::vec4& pixel : picture.pixels) worst = std::max(worst, std::abs(pixel.a - alpha));
        EXPECT_EQ(picture.brokenPixels(), 0) << size.width << "x" << size.height;
        EXPECT_LE(worst, alpha == 1 ? 1e-4F : 1e-3F) << "alpha " << alpha << " at " << size.width << "x" << size.height;
    }

    void isRightOnItsFirstFrame() {
        set = {};
        shoot({use}, {64, 36});
        const Picture first = displayed(frames());
        EXPECT_LT(difference(first, displayed(frames(12))).mean, (effect.traits & Animated) != 0 ? 0.02 : 1e-4);
    }

    void isRightOnTheFirstFrameAfterAResize() {
        set = {};
        const auto after = [&](Extent earlier) {
            shoot({use}, earlier);
            frames(12);
            resize({64, 36});
            return displayed(frames());
        };
        // Nothing is drawn at an empty size, so that run starts afresh at the same moment.
        EXPECT_LT(difference(after({96, 54}), after({})).max, 1e-3);
    }

    void looksTheSameAtAnyResolution() {
        set = {.speed = 12};
        const auto look = [&](const std::vector<UseDesc>& chain, int scale) {
            return displayed(shot(chain, {32 * scale, 24 * scale}, 2)).shrunk(scale);
        };
        const Picture large = look({use}, 15);
        const Picture plain = look({}, 15);
        const double effectsOwn = difference(plain, large).mean;
        const double aliasing = difference(look({}, 8), plain).mean;
        EXPECT_GT(effectsOwn, 5e-4);
        EXPECT_LT(difference(look({use}, 8), large).mean, aliasing + 0.2 * effectsOwn);
    }

    void makesNoNanAtTheEndsOfItsRanges() {
        set = {.lamp = 60000, .speed = 30};
        Use& running = shoot({{.use = effect.name}}, {33, 17}).chain().at(0);
        const std::vector<ParamDesc> params = running.compositor().params;
        for (const ParamDesc& param : params) {
            for (const Value& value : extremes(param)) {
                running.set(param.name.text, value);
                EXPECT_EQ(frames(2).brokenPixels(), 0) << param.name.text << " = " << value.toString();
            }
            running.reset(param.name.text);
        }
        for (const bool least : {true, false}) {
            for (const ParamDesc& param : params)
                running.set(param.name.text, least ? extremes(param).front() : extremes(param).back());
            EXPECT_EQ(frames(2).brokenPixels(), 0) << "with every param at its " << (least ? "least" : "greatest");
        }
    }

    void looksTheSameUnoptimised() {
        set = {.speed = 3};
        const Picture optimised = displayed(shot({use}, {64, 36}, 2));
        renderer.settings().optimize = false;
        EXPECT_LT(difference(optimised, displayed(shot({use}, {64, 36}, 2))).mean, 1e-3);
        renderer.settings().optimize = true;
    }

    void takesReversedDepth() {
        set = {.speed = 3};
        for (const float orthoHeight : {0.0F, 3.5F}) {
            camera.orthoHeight = orthoHeight;
            camera.reversedDepth = false;
            const Picture usual = displayed(shot({use}, {96, 54}, 3));
            const double effectsOwn = difference(usual, displayed(shot({}, {96, 54}, 3))).mean;
            camera.reversedDepth = true;
            EXPECT_GT(effectsOwn, 1e-4) << "orthoHeight " << orthoHeight;
            EXPECT_LT(difference(usual, displayed(shot({use}, {96, 54}, 3))).mean, 0.03 * effectsOwn) << orthoHeight;
        }
    }

    void containsABrokenLamp(float poison) {
        set = {.lamp = poison, .speed = 3};
        const int lampPixels = shot({}, {64, 36}).brokenPixels();
        EXPECT_GT(lampPixels, 0) << poison;
        EXPECT_LE(shot({use}, {64, 36}, 2).brokenPixels(), lampPixels) << poison;
        set.lamp = 1;
        EXPECT_EQ(frames().brokenPixels(), 0) << poison;
    }

    /// Left of a transparent half, it must not matter what colour that half hides.
    void showsNoHiddenColor() {
        const auto with = [&](const glm::vec4& hidden) {
            const auto pixel = [&](int x, int) { return x < 31 ? glm::vec4(0.6F, 0.4F, 0.2F, 1) : hidden; };
            Picture result = filtered(use, Picture::of({64, 36}, pixel));
            for (glm::vec4& out : result.pixels) out *= out.a;
            return result;
        };
        EXPECT_LT(difference(with({0, 0, 0, 0}), with({0, 1, 1, 0})).max, 0.02);
    }

    /// A broken pixel may stay broken for as long as it is there, but no other may break, then or later.
    void containsNan(float poison) {
        const Picture clean = Picture::flat({40, 24}, {0.5F, 0.4F, 0.3F, 1});
        Picture poisoned = clean;
        poisoned.pixels[12 * 40 + 20] = {poison, poison, poison, 1};
        filter({use}, poisoned);
        EXPECT_LE(frames().brokenPixels(), 1) << poison;
        show(clean);
        EXPECT_EQ(frames().brokenPixels(), 0) << poison;
    }

    /// A light too bright for its format looks nowhere darker than one that just fits.
    void showsInfinityAsBright() {
        const auto with = [&](float light) {
            set = {.lamp = light / 0.6F}; // The lamp's blue is 0.6 of this.
            if ((effect.traits & Depth) != 0) return displayed(shot({use}, {64, 36}, 2));
            const auto pixel = [&](int x, int y) {
                return glm::vec4(std::hypot(x - 24, y - 20) < 8 ? glm::vec3(light) : glm::vec3(0.2F, 0.3F, 0.5F), 1);
            };
            return displayed(filtered(use, Picture::of({64, 36}, pixel)));
        };
        const Picture bright = with(65000);
        for (const float light : {1e9F, INFINITY}) {
            const Picture got = with(light);
            const auto brighter = [&](int x, int y) { return glm::max(got.at(x, y), bright.at(x, y)); };
            EXPECT_LT(difference(got, Picture::of(got.size, brighter)).max, 0.02) << light;
        }
    }
};

TEST_P(EveryEffect, KeepsItsPromises) {
    isDescribed();
    for (const Extent size : {Extent{1, 1}, {17, 9}, {3840, 3}, {3, 2160}}) keepsAlpha(size, 0.5F);
    for (const float alpha : {0.0F, 1.0F}) keepsAlpha({80, 45}, alpha);
    isRightOnItsFirstFrame();
    if ((effect.traits & Adapts) == 0) isRightOnTheFirstFrameAfterAResize();
    if ((effect.traits & PixelScale) == 0) looksTheSameAtAnyResolution();
    makesNoNanAtTheEndsOfItsRanges();
    looksTheSameUnoptimised();
    for (const float poison : {NAN, INFINITY}) containsABrokenLamp(poison);
    showsInfinityAsBright();
    if ((effect.traits & Depth) != 0) return takesReversedDepth();
    showsNoHiddenColor();
    for (const float poison : {NAN, INFINITY}) containsNan(poison);
}

TEST(EffectList, HasEveryBuiltInButTheDemos) {
    Renderer renderer{Loader{}};
    for (const std::string& name : builtinNames()) {
        if (renderer.loadLayout(name) || renderer.loadCompositor(name)->description.starts_with("A demo")) continue;
        EXPECT_GE(indexOf(effects(), name), 0) << name;
    }
}

// Too slow for every run on a software rasteriser: pass --gtest_also_run_disabled_tests.
TEST_P(EveryEffect, DISABLED_RunsAt4K) { keepsAlpha({3840, 2160}, 1); }

INSTANTIATE_TEST_SUITE_P(, EveryEffect, ::testing::ValuesIn(effects()), ::testing::PrintToStringParamName());

} // namespace
} // namespace lacquer::testing
