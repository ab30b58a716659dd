// Where particles are drawn, against the laws that they follow.

#include "stand.hpp"
#include "support/scratch.hpp"

namespace lacquer::particles {
namespace {

using Motion = Stand;

/// Where something that starts at the origin is, by small steps of the midpoint rule.
glm::dvec2 integrated(glm::dvec2 velocity, const glm::dvec2& gravity, double drag, double seconds) {
    constexpr int steps = 4000;
    const double step = seconds / steps;
    glm::dvec2 position(0);
    for (int done = 0; done < steps; ++done) {
        const glm::dvec2 midway = velocity + (gravity - drag * velocity) * (step / 2);
        position += midway * step;
        velocity += (gravity - drag * midway) * step;
    }
    return position;
}

TEST_F(Motion, AParticleObeysGravityAndDrag) {
    for (const double drag : {0.0, 1e-4, 0.3, 2.0, 40.0}) {
        play(R"("one": {"type": "emitter", "bursts": [[0.5, 1]], "life": 2, "size": 0.6, "position": [-2, 0, 0],
                "rotation": [0, 0, -30], "speed": 4, "gravity": [0.5, -4, 0], "drag": )" +
             std::to_string(drag) + "}");
        for (const double age : {0.0, 0.4, 1.3, 1.9}) {
            const glm::dvec2 wanted = glm::dvec2(-2, 0) + integrated({2, std::sqrt(12.0)}, {0.5, -4}, drag, age);
            EXPECT_TRUE(isAt(momentsOf(render(0.5 + age)).mean, wanted)) << "drag " << drag << ", age " << age;
        }
        EXPECT_EQ(momentsOf(render(0.49)).sum, 0);
        EXPECT_EQ(momentsOf(render(2.51)).sum, 0);
    }
}

TEST_F(Motion, ARateSpacesBirthsEvenlyUntilTheElementEnds) {
    play(R"("row": {"type": "emitter", "start": 1, "duration": 2, "rate": 2, "life": 3, "speed": 2, "size": 0.5,
            "texture": "square", "position": [0, -3.5, 0]})");
    // At 3.75 they are 2.75, 2.25, 1.75 and 1.25 seconds old, and at 4.25 the first has died.
    const Image four = render(3.75);
    for (const double y : {2.0, 1.0, 0.0, -1.0}) EXPECT_EQ(at(four, 0, y).r, 1) << y;
    EXPECT_NEAR(momentsOf(four).sum, 4 * 0.25, 1e-6);
    EXPECT_NEAR(momentsOf(render(4.25)).sum, 3 * 0.25, 1e-6);
}

TEST_F(Motion, ShapesConesAndRangesAreFilledEvenly) {
    struct Case {
        const char* keys;
        glm::dvec2 mean;
        glm::dvec2 variance;
    };
    // A ball's variance on an axis is r^2 / 5, a shell's r^2 / 3, a disc's r^2 / 4, a ring's r^2 / 2, and a line's
    // r^2 / 3. On a half sphere, y is even from 0 to 1.
    for (const Case& each :
         {Case{R"("speed": 0, "shape": "sphere", "extent": 3)", {0, 0}, {1.8, 1.8}},
          Case{R"("speed": 0, "shape": "sphere", "extent": 3, "hollow": 1)", {0, 0}, {3, 3}},
          Case{R"("speed": 0, "shape": "disc", "extent": 3)", {0, 0}, {2.25, 0}},
          Case{R"("speed": 2, "shape": "disc", "extent": 1, "hollow": 1, "aim": "outward")", {0, 0}, {4.5, 0}},
          Case{R"("speed": 0, "shape": "box", "extent": [3, 1.5, 1])", {0, 0}, {3, 0.75}},
          Case{R"("speed": 3, "spread": 90)", {0, 1.5}, {3, 0.75}}, Case{R"("speed": [0, 3])", {0, 1.5}, {0, 0.75}}}) {
        play(R"("cloud": {"type": "emitter", "bursts": [[0, 6000]], "life": 2, "size": 0.125, "texture": "square", )" +
             std::string(each.keys) + "}");
        const Moments got = momentsOf(render(1));
        EXPECT_NEAR(got.sum, 6000 * 0.125 * 0.125, 0.01) << each.keys;
        EXPECT_TRUE(isAt(got.mean, each.mean, 0.08)) << each.keys;
        EXPECT_TRUE(isAt(got.variance, each.variance, 0.13)) << each.keys;
    }
}

TEST_F(Motion, KeysShapeAnElementAndAParticlesLife) {
    play(
        R"("arm": {"type": "group", "start": 1, "opacity": 0.5, "rotation": {"keys": [[0, [0, 0, 0]], [2, [0, 0, 180]]]}},
            "hand": {"type": "billboard", "parent": "arm", "texture": "square", "position": [2, 0, 0],
                     "scale": {"keys": [[0, 1], [2, 3]]}, "color": {"keys": [[0, "#ff0000"], [2, "#ff00ff"]]}})");
    const Image turned = render(2);
    EXPECT_TRUE(isAt(momentsOf(turned).mean, {0, 2}));
    EXPECT_NEAR(momentsOf(turned).sum, 0.5 * 2 * 2, 0.01);
    EXPECT_NEAR(at(turned, 0, 2).b, 0.5 * srgbToLinear(0.5), 1e-3);

    play(R"("one": {"type": "emitter", "bursts": [[0, 1]], "life": 4, "speed": 0, "size": 1, "texture": "square",
            "intensity": 20, "overLife": {"position": {"keys": [[0, [0, 0, 0]], [1, [4, -4, 0]]]},
            "rotation": {"keys": [[0, [0, 0, 0]], [1, [0, 0, 360]]]}, "scale": {"keys": [[0, 1], [1, [9, 1, 1]]]},
            "opacity": {"keys": [[0, 1], [1, 0]]}, "color": {"keys": [[0, "#ffffff"], [1, "#ff0000"]]}}})");
    const Image aged = render(1);
    EXPECT_TRUE(isAt(momentsOf(aged).mean, {1, -1}));
    EXPECT_TRUE(isAt(momentsOf(aged).variance, {1.0 / 12, 9.0 / 12})); // It is 3 by 1, and has made a quarter turn.
    EXPECT_NEAR(at(aged, 1, -1).r, 20 * 0.75, 0.02);
    EXPECT_NEAR(at(aged, 1, -1).g, 20 * 0.75 * srgbToLinear(0.75), 0.02);
}

TEST_F(Motion, ChildrenFollowAParticleAndStartWhereItDies) {
    play(
        R"("shell": {"type": "emitter", "bursts": [[0, 1]], "life": 1, "speed": 3, "gravity": [2, -2, 0], "texture": "none"},
            "rider": {"type": "billboard", "parent": "shell", "scale": 0.6, "color": "#ff0000"},
            "burst": {"type": "emitter", "parent": "shell", "on": "death", "bursts": [[0, 1]], "speed": -2, "size": 0.6,
                      "color": "#00ff00"})");
    const Image flying = render(0.5);
    EXPECT_TRUE(isAt(momentsOf(flying, 0).mean, {0.25, 1.25}));
    EXPECT_EQ(momentsOf(flying, 1).sum, 0);
    const Image burst = render(1.75);
    EXPECT_EQ(momentsOf(burst, 0).sum, 0);
    EXPECT_TRUE(isAt(momentsOf(burst, 1).mean, {1, 2 - 2 * 0.75}));
}

TEST_F(Motion, TurbulenceStaysInItsBoundsAndTheProcessorAgreesWithTheShader) {
    double furthest = 0;
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        play(R"("mote": {"type": "emitter", "bursts": [[0, 1]], "life": 2, "speed": 1, "size": 0.6, "turbulence": 0.8,
                         "color": "#ff0000"},
                "rider": {"type": "ribbon", "parent": "mote", "texture": "none"},
                "twin": {"type": "billboard", "parent": "rider", "scale": 0.6})",
             {.seed = seed});
        // The twin is placed by the processor. If it lay apart from the mote, the two together would be wider than one.
        const Moments both = momentsOf(render(1.5));
        EXPECT_NEAR(both.variance.x + both.variance.y, 0.3 * 0.3 / (2.4 * 2.4), 0.002);
        const glm::dvec2 off = glm::abs(both.mean - glm::dvec2(0, 1.5));
        furthest = std::max({furthest, off.x, off.y});
    }
    EXPECT_GT(furthest, 0.6);
    EXPECT_LE(furthest, 0.8 * 1.5 + 0.01);
}

TEST_F(Motion, AStretchedParticleReachesBackToWhereItWas) {
    play(R"("streak": {"type": "emitter", "bursts": [[0, 1]], "life": 2, "speed": 2, "size": 0.5, "stretch": 0.75,
                       "texture": "square", "rotation": [0, 0, 90], "tints": ["#00ff00"]})");
    const Image image = render(1.25);
    EXPECT_TRUE(isAt(momentsOf(image, 1).mean, {-(2.5 + 1) / 2, 0}));
    EXPECT_NEAR(momentsOf(image, 1).sum, 0.5 * (1.5 + 0.5), 1e-3);
    EXPECT_EQ(momentsOf(image, 0).sum, 0);
}

TEST_F(Motion, AnEffectInsideAnotherLiesInItsSpaceAndTime) {
    const testing::Scratch folder;
    const std::string inner = folder.write("inner.json", R"({"duration": 1, "loop": true, "elements": {
        "one": {"type": "emitter", "bursts": [[0, 1]], "life": 0.9, "speed": 1, "size": 0.3, "gravity": [2, 0, 0]}}})");
    play(R"("twice": {"type": "effect", "start": 0.25, "duration": 2, "position": [-1, 0, 0], "scale": 2, "file": ")" +
         inner + "\"}");
    EXPECT_TRUE(isAt(momentsOf(render(1.75)).mean, {-1 + 2 * 0.25, 2 * 0.5}));
    EXPECT_EQ(momentsOf(render(2.75)).sum, 0);
}

TEST_F(Motion, ARibbonCoversItsRecentPath) {
    play(R"("band": {"type": "ribbon", "length": 1, "width": 0.5, "texture": "square", "duration": 3,
            "position": {"keys": [[0, [-3, 1, 0]], [3, [3, 1, 0]]]}})");
    for (const auto& [seconds, left, right] : {std::tuple{0.5, -3.0, -2.0}, {2.0, -1.0, 1.0}, {3.5, 2.0, 3.0}}) {
        const Moments got = momentsOf(render(seconds));
        EXPECT_NEAR(got.sum, 0.5 * (right - left), 1e-3) << seconds;
        EXPECT_TRUE(isAt(got.mean, {(left + right) / 2, 1})) << seconds;
    }
}

TEST_F(Motion, WhatWasEmittedStaysWhereItWasBorn) {
    const std::string drops =
        R"("drops": {"type": "emitter", "rate": 2, "life": 1.9, "speed": 0, "size": 0.5, "texture": "square"})";
    const auto path = [](double seconds) { return movedTo(static_cast<float>(2 * seconds - 23), 1); };
    const auto expectDrops = [&](const Image& image) {
        for (const double x : {-1.0, 0.0, 1.0, 2.0}) EXPECT_EQ(at(image, x, 1).r, 1) << x;
        EXPECT_NEAR(momentsOf(image).sum, 4 * 0.25, 1e-6);
    };
    play(drops, {.path = path});
    expectDrops(render(12.7));

    const InstanceId moved = play(drops, {.transform = path(0)});
    for (int frame = 1; frame <= 127; ++frame) system.move(moved, frame / 10.0, path(frame / 10.0));
    expectDrops(render(12.7));

    // One that has stood for a while, and then jumps, does not drag its older particles along.
    const InstanceId jumper = play(drops);
    render(1.2);
    system.move(jumper, 1.3, movedTo(3, 0));
    const Image jumped = render(1.7);
    EXPECT_EQ(at(jumped, 0, 0).r, 3);
    EXPECT_EQ(at(jumped, 3, 0).r, 1);
}

TEST_F(Motion, AnHourInIsAsExactAsTheFirstSecond) {
    play(R"("row": {"type": "emitter", "rate": 1, "life": 0.9, "speed": 3, "size": 0.6})");
    for (const double start : {0.0, 3600.0, 3e6})
        EXPECT_TRUE(isAt(momentsOf(render(start + 0.7)).mean, {0, 2.1})) << start;
}

TEST_F(Motion, ALoopHasNoGapBetweenItsRounds) {
    play(R"("whole": {"type": "billboard", "texture": "square", "color": "#ff0000"},
            "timed": {"type": "billboard", "texture": "square", "color": "#00ff00", "duration": 0.1})",
         {}, R"("duration": 0.1, "loop": true,)");
    for (int frame = 0; frame <= 120; frame += 6)
        EXPECT_EQ(glm::vec2(at(render(frame / 60.0), 0, 0)), glm::vec2(1)) << frame;
}

TEST_F(Motion, ALoopThatIsEndedWithARoundBeginsNoOther) {
    const std::string puff = R"("puff": {"type": "emitter", "bursts": [[0, 1]], "life": 0.2})";
    for (const double start : {0.1, 1.1, 4.7, 1.7e9 + 0.1}) {
        system.stop(play(puff, {.seconds = start}, R"("duration": 0.3, "loop": true,)"), start + 0.3);
        EXPECT_GT(momentsOf(render(start + 0.1)).sum, 0) << start;
        EXPECT_EQ(momentsOf(render(start + 0.4)).sum, 0) << start;
    }
    const testing::Scratch folder;
    const std::string inner =
        folder.write("inner.json", R"({"duration": 0.3, "loop": true, "elements": {)" + puff + "}}");
    play(R"("thrice": {"type": "effect", "duration": 0.9, "file": ")" + inner + "\"}");
    EXPECT_GT(momentsOf(render(0.7)).sum, 0);
    EXPECT_EQ(momentsOf(render(1)).sum, 0);
}

TEST_F(Motion, TheSlowestRateGivesOneParticle) {
    play(R"("one": {"type": "emitter", "rate": 1e-320, "speed": 0, "size": 0.6,
                    "position": {"keys": [[0, [1, 2, 0]], [1, [3, 2, 0]]]}})");
    EXPECT_TRUE(isAt(momentsOf(render(0.5)).mean, {1, 2}));
}

TEST_F(Motion, ALoopKeepsTheParticlesOfItsLastRound) {
    const InstanceId looping = play(
        R"("puff": {"type": "emitter", "bursts": [[0.5, 1]], "life": 1.5, "speed": 2, "size": 0.5, "texture": "square"})",
        {.seconds = 10}, R"("duration": 1, "loop": true,)");
    const Image two = render(110.75);
    EXPECT_EQ(at(two, 0, 0.5).r, 1);
    EXPECT_EQ(at(two, 0, 2.5).r, 1);
    EXPECT_NEAR(momentsOf(two).sum, 2 * 0.25, 1e-6);

    system.stop(looping, 110.25);
    EXPECT_NEAR(momentsOf(render(110.75)).sum, 0.25, 1e-6);
    system.removeFinished(110.9);
    EXPECT_EQ(system.instanceCount(), 1);
    system.removeFinished(112);
    EXPECT_EQ(system.instanceCount(), 0);
}

} // namespace
} // namespace lacquer::particles
