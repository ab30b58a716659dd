// Effects that read the scene's buffers, against brute force: many samples of the pixel, the shutter or the lens.

#include "effects/references.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lacquer::testing {
namespace {

using glm::vec2;
using glm::vec4;

constexpr Extent small{96, 54};
constexpr Extent large{192, 108};

class SceneReferences : public References {
protected:
    Picture supersampled(Extent size, int frame) {
        constexpr int factor = 6;
        shoot({}, {factor * size.width, factor * size.height});
        skipTo(frame);
        return frames().shrunk(factor);
    }

    /// The mean of `count` frames. `prepare` is given each one's number before it is drawn.
    Picture exposure(Extent size, int count, const std::function<void(int, RenderView&)>& prepare) {
        RenderView& view = shoot({use("mean.json")}, size);
        for (int i = 0; i < count; ++i) {
            prepare(i, view);
            drawFrame();
        }
        return lastFrame();
    }

    /// Frame 1, with the shutter open for a whole frame.
    Picture openShutter(Extent size) {
        constexpr int count = 48;
        const Set moving = set;
        const Picture result = exposure(size, count, [&](int i, RenderView&) {
            const float when = 0.5F + (static_cast<float>(i) + 0.5F) / count;
            set.speed = when * moving.speed;
            set.lampSpeed = when * moving.lampSpeed;
            skipTo(1);
        });
        set = moving;
        return result;
    }

    /// Views from all over a thin lens, which agree at `focus`. `inIris` keeps some points of the unit disc.
    Picture throughLens(Extent size, float focus, float aperture, const std::function<bool(vec2)>& inIris) {
        constexpr int count = 160;
        std::vector<vec2> points;
        for (int i = 0; i < count; ++i) {
            const double angle = i * 2.39996323;
            const vec2 point = std::sqrt((i + 0.5) / count) * glm::dvec2(std::cos(angle), std::sin(angle));
            if (inIris(point)) points.push_back(point);
        }
        const glm::mat4 projection = projectionMatrix(camera, static_cast<float>(1.0 * size.width / size.height));
        const float lensRadius = aperture * 2 * focus / projection[1][1];
        return exposure(size, static_cast<int>(points.size()), [&](int i, RenderView& view) {
            const vec2 offset = lensRadius * points[i];
            glm::mat4 shear(1);
            shear[2] = vec4(-offset / focus, 1, 0);
            view.camera().view = glm::translate(glm::mat4(1), {-offset, 0}) * viewMatrix(camera);
            view.camera().projection = projection * shear;
        });
    }

    void SetUp() override {
        References::SetUp();
        renderer.addFile("mean.json", R"({"targets": {"sum": {"format": "rgba32f", "history": true}}, "steps": [
            {"shader": "sum.frag", "inputs": {"sum": "sum"}, "target": "sum"}, {"shader": "divide.frag"}]})");
        const std::string start = "#version 330\nin vec2 uv; out vec4 color; uniform sampler2D source, sum;\n";
        renderer.addFile("sum.frag", start + "void main() { color = texture(source, uv) + texture(sum, uv); }");
        renderer.addFile("divide.frag", start + "void main() { color = texture(source, uv); color /= color.a; }");
    }
};

/// The most by which any pixel changes over the pictures.
double swing(const std::vector<Picture>& pictures) {
    double most = 0;
    for (const Picture& each : pictures)
        most = std::max(most, difference(each.displayed(), pictures[0].displayed()).max);
    return most;
}

TEST_F(SceneReferences, TaaKeepsWiresThinnerThanAPixel) {
    set = {.lamp = 1, .wires = 0.035F};
    const Picture truth = supersampled(small, 0);
    EXPECT_LT(error("taa wires", truth, shot({use("taa")}, small, 24)), 0.045);
    EXPECT_LT(error("taa wires, not settled", truth, shot({use("taa", {{"settle", false}})}, small, 24)), 0.048);
}

TEST_F(SceneReferences, TaaLeavesNoGhostBehindAFirefly) {
    set = {.lamp = 8, .speed = 0.5F, .lampRadius = 0.12F, .lampSpeed = 9};
    camera.position.y = 5;
    EXPECT_LT(error("taa firefly", supersampled(small, 19), shot({use("taa")}, small, 20)), 0.024);
}

TEST_F(SceneReferences, TaaFollowsAMovingCamera) {
    set = {.lamp = 1, .wires = 0.035F};
    RenderView& view = shoot({use("taa")}, small);
    for (int i = 0; i < 24; ++i) {
        view.camera().position.x = camera.position.x += 0.01F;
        view.camera().lookAt.x = camera.lookAt.x += 0.01F;
        drawFrame();
    }
    const Picture got = lastFrame();
    EXPECT_LT(error("taa moving", supersampled(small, 0), got), 0.08);
}

TEST_F(SceneReferences, TaaHoldsAStillSceneStillAndSoDoesDepthOfFieldAfterIt) {
    set = {.wires = 0.035F};
    for (const bool blurred : {false, true}) {
        std::vector chain{use("taa")};
        if (blurred) chain.push_back(use("depth_of_field", {{"aperture", 0.04}, {"focusDistance", 6}}));
        shot(chain, small, 24);
        std::vector<Picture> cycle(8);
        std::ranges::generate(cycle, [&] { return frames(); });
        EXPECT_LT(swing(cycle), blurred ? 0.015 : 0.004);
    }
}

TEST_F(SceneReferences, SmaaComesCloserToASupersampledFrameThanFxaa) {
    set = {.lamp = 1, .plain = true, .wires = 0.25F};
    camera.up = {0.15F, 1, 0};
    const Picture truth = supersampled(small, 0);
    const double smaa = error("smaa", truth, shot({use("smaa")}, small));
    EXPECT_LT(smaa, error("aliased", truth, shot({}, small)));
    EXPECT_LT(smaa, 0.75 * error("fxaa", truth, shot({use("fxaa")}, small)));
}

TEST_F(SceneReferences, MotionBlurIsSmoothAtAnySpeed) {
    const UseDesc blur = use("motion_blur", {{"shutter", 1}, {"maxLength", 0.25}});
    for (const auto& [name, speed] : {std::pair{"motion_blur slow", 10.0F}, {"motion_blur fast", 66.0F}}) {
        set = {.lamp = 4, .speed = speed, .plain = true, .lampSpeed = speed};
        const Picture got = shot({blur}, large, 2);
        EXPECT_LT(error(name, openShutter(large), got), 0.002 + 1.5e-4 * speed);
        // Along the middle of the ball, red rises once and falls once. Stipple or bands would add to that way.
        double way = 0;
        for (int x = 1; x < large.width; ++x) way += std::abs(got.at(x, 50).r - got.at(x - 1, 50).r);
        EXPECT_NEAR(way, 2 * (0.9 - 0.3), 0.02) << name;
    }
}

TEST_F(SceneReferences, DepthOfFieldAgreesWithAThinLens) {
    set = {.lamp = 30, .lampRadius = 0.07F};
    // Nothing is nearer than half the focus distance, where the effect's blur stops growing.
    camera = {.position = {0.3F, 4, 8}, .lookAt = {0, 1, 0}, .fovDegrees = 25};
    for (const auto& [name, focus] :
         {std::pair{"depth_of_field near", 14.0F}, {"depth_of_field far", 4.0F}, {"depth_of_field ball", 8.0F}}) {
        const Picture truth = throughLens(large, focus, 0.05F, [](vec2) { return true; });
        UseDesc lens = use("depth_of_field", {{"aperture", 0.05}, {"focusDistance", focus}});
        EXPECT_LT(error(name, truth, shot({lens}, large)), focus > 10 ? 0.023 : 0.014);
        lens.params.push_back({"samples", 8});
        EXPECT_LT(error(std::string(name) + " with 8 samples", truth, shot({lens}, large)), 0.034);
    }
}

TEST_F(SceneReferences, DepthOfFieldTakesTheShapeOfTheIris) {
    set = {.ball = false, .lamp = 6, .plain = true, .lampRadius = 0.012F};
    camera = {.position = {-1.4F, 2.2F, 6}, .lookAt = {-1.4F, 2.2F, 0}, .fovDegrees = 10};
    const Extent size{128, 128};
    // A triangle that stands on one side. Things in front of the focus show it upside down.
    const auto triangle = [](vec2 p) { return p.y > -0.5F && p.y < 1 - std::numbers::sqrt3 * std::abs(p.x); };
    for (const float focus : {3.0F, 12.0F}) {
        const float aperture = 0.05F;
        const Picture truth = throughLens(size, focus, aperture, triangle);
        const auto with = [&](int rotation) {
            const UseDesc lens = use("depth_of_field", {{"aperture", aperture},
                                                        {"focusDistance", focus},
                                                        {"samples", 128},
                                                        {"blades", 3},
                                                        {"rotation", rotation}});
            return error("iris " + std::to_string(rotation) + " at " + std::to_string(focus), truth,
                         shot({lens}, size));
        };
        EXPECT_LT(with(0), 0.6 * with(60)) << focus;
    }
}

TEST_F(SceneReferences, ReflectionsAgreeWithARayTracedMirror) {
    set = {.lamp = 1};
    camera = {.position = {0.3F, 2, 7}, .lookAt = {0, 0.3F, 0}};
    const Picture plain = shot({}, large);
    const Picture coarse = shot({use("reflections", {{"reflectance", 0.5}})}, large);
    const Picture fine = shot({use("reflections", {{"reflectance", 0.5}, {"detail", 1}, {"roughness", 0}})}, large);
    set.mirror = 0.5F;
    const Picture truth = shot({}, large);
    const double without = error("no reflections", truth, plain);
    EXPECT_LT(error("reflections", truth, coarse), 0.5 * without);
    EXPECT_LT(error("reflections in full detail", truth, fine), 0.35 * without);

    set = {.ball = false, .lamp = 0};
    EXPECT_LT(difference(shot({use("reflections")}, small), shot({}, small)).max, 1e-3)
        << "a floor never mirrors itself";
}

TEST_F(SceneReferences, SsaoAndFogSpareEmittedLight) {
    for (const UseDesc& effect : {use("ssao", {{"intensity", 3}}), use("fog", {{"density", 0.2}})}) {
        set = {.lamp = 0};
        const Picture dark = shot({effect}, small);
        const Picture plainDark = shot({}, small);
        set.glow = 0.5F;
        const Picture plain = shot({}, small);
        const Picture truth =
            Picture::of(small, [&](int x, int y) { return dark.at(x, y) + plain.at(x, y) - plainDark.at(x, y); });
        const Picture got = shot({effect}, small);
        error(effect.use.text + " glow", truth, got);
        EXPECT_LT(difference(truth, got).max, 3e-3) << effect.use.text;
    }
}

TEST_F(SceneReferences, DefaultsFollowTheScaleOfTheScene) {
    const Camera usual = camera;
    for (const char* name : {"ssao", "fog", "reflections"}) {
        const auto at = [&](float scale) {
            set.scale = scale;
            camera = {.position = scale * usual.position,
                      .lookAt = scale * usual.lookAt,
                      .nearPlane = scale * usual.nearPlane,
                      .farPlane = scale * usual.farPlane};
            shoot({use(name)}, small).setSceneBounds({0, scale, 0}, 5 * scale);
            return frames();
        };
        const Picture truth = at(1);
        EXPECT_GT(difference(truth, shot({}, small)).max, 0.02) << name;
        for (const float scale : {1 / 128.0F, 128.0F, 4096.0F})
            EXPECT_LT(error(std::string(name) + " at " + std::to_string(scale), truth, at(scale)), 1e-3);
    }
}

} // namespace
} // namespace lacquer::testing
