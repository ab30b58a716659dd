// How elements meet the scene and each other, against known geometry.

#include "stand.hpp"
#include "support/scratch.hpp"

namespace lacquer::particles {
namespace {

using Drawing = Stand;

/// Level, at that height, and reaching so far on x and z.
glm::mat4 floorAt(const glm::vec3& center, float reach) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), center), glm::radians(-90.0F), {1, 0, 0}),
                      glm::vec3(reach));
}

/// Red, green, blue and white, as text is read.
std::string writeQuarters(const testing::Scratch& folder) {
    Image image = Image::blank({64, 64}, Format::Rgba8, Space::Srgb);
    const std::array<glm::vec4, 4> colors{{{0, 0, 1, 1}, {1, 1, 1, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}}};
    for (int y = 0; y < 64; ++y)
        for (int x = 0; x < 64; ++x) image.set(x, y, colors[y / 32 * 2 + x / 32]);
    saveImage(image, folder.path("quarters.png"));
    return '"' + folder.path("quarters.png") + '"';
}

TEST_F(Drawing, ADecalLiesOnWhateverIsInItsBox) {
    const testing::Scratch folder;
    // The ground, a step that is inside the box, and a shelf that is above it.
    quads = {floorAt({0, 0, 0}, 20), floorAt({1.5, 0.4, 1.5}, 0.4F), floorAt({-1, 1.5, -1}, 0.3F)};
    play(R"("mark": {"type": "decal", "position": [0.5, 0, 0], "scale": [4, 2, 4], "texture": )" +
         writeQuarters(folder) + "}");
    const std::vector<std::pair<glm::vec3, glm::vec3>> addedAt{
        {{-0.5, 0, -0.5}, {1, 0, 0}}, {{1.5, 0, -1}, {0, 1, 0}},  {{-0.5, 0, 1}, {0, 0, 1}},
        {{1.5, 0.4, 1.5}, {1, 1, 1}}, {{-1, 1.5, -1}, {0, 0, 0}}, {{2.3, 0, -1}, {0, 1, 0}},
        {{2.7, 0, -1}, {0, 0, 0}},    {{-1.7, 0, 1}, {0, 0, 0}},  {{-0.5, 0, 1.8}, {0, 0, 1}},
        {{-0.5, 0, 2.2}, {0, 0, 0}}};
    const Camera above{.position = {1, 7, 4}};
    Camera reversed = above;
    reversed.reversedDepth = true;
    Camera flat = above;
    flat.orthoHeight = 8;
    for (const auto& [camera, samples] : {std::pair{above, 1}, {above, 4}, {reversed, 1}, {flat, 1}}) {
        view.camera() = camera;
        view.settings().samples = samples;
        const Image image = render(0);
        for (const auto& [point, added] : addedAt) {
            const glm::vec4 clip = projectionMatrix(camera, 1) * viewMatrix(camera) * glm::vec4(point, 1);
            const glm::ivec2 texel = (glm::vec2(clip) / clip.w + 1.0F) * (side / 2.0F);
            EXPECT_LT(glm::distance(glm::vec3(image.at(texel.x, texel.y)), added + grey), 0.01F)
                << Value(point).toString() << " with " << samples << " samples";
        }
    }

    view.camera() = {.position = {0, 0.5, 0.5}, .lookAt = {0, 0, -0.5}}; // Inside the box.
    EXPECT_LT(glm::distance(glm::vec3(render(0).at(side / 2, side / 2)), glm::vec3(1, 0, 0) + grey), 0.01F);
}

TEST_F(Drawing, SpritesFadeInFrontOfTheSceneAndHideBehindIt) {
    // A wall whose z is -x.
    quads = {glm::scale(glm::rotate(glm::mat4(1), glm::radians(45.0F), {0, 1, 0}), glm::vec3(8))};
    play(R"("sheet": {"type": "billboard", "texture": "square", "scale": 8, "soft": 2, "intensity": 50})");
    const Image image = render(0);
    for (const int x : {20, 60, 70, 80, 90, 120}) {
        const double fade = std::clamp(pointOf(x, 0).x / 2, 0.0, 1.0);
        EXPECT_NEAR(image.at(x, 64).r, grey + 50 * fade, 0.05) << x;
    }
    play(
        R"("lamp": {"type": "billboard", "texture": "square", "scale": 8, "soft": 0, "intensity": 3, "blend": "light"})");
    EXPECT_EQ(at(render(0), 1, 0).r, grey * (1 + 3));
}

TEST_F(Drawing, BlendedParticlesAreSortedAcrossInstances) {
    // Each is born further along z, and fades from red to black as it ages. So the nearest is the one on top.
    const std::string row =
        R"("row": {"type": "emitter", "rate": 500, "life": 2, "speed": 0, "size": 1, "texture": "square",
        "blend": "alpha", "position": {"keys": [[0, [0, 0, -2]], [1, [0, 0, 2]]]}, "duration": 1,
        "overLife": {"color": {"keys": [[0, "#ff0000"], [1, "#000000"]]}}})";
    play(row);
    EXPECT_NEAR(at(render(1), 0, 0).r, 1, 0.01);
    view.camera().position.z = -10;
    EXPECT_NEAR(at(render(1), 0, 0).r, srgbToLinear(0.5), 0.01);

    const auto card =
        effectOf(R"("card": {"type": "billboard", "texture": "square", "blend": "alpha", "position": [2, 0, 0],
                                           "color": {"keys": [[0, "#00ff00"], [1, "#0000ff"]]}})");
    system.start(card, {.seconds = 0, .transform = movedTo(0, 0, -1)});
    system.start(card, {.seconds = 1, .transform = movedTo(0, 0, 1)});
    EXPECT_EQ(at(render(1), -2, 0), glm::vec4(0, 0, 1, 1));
    view.camera().position.z = 10;
    EXPECT_LT(glm::distance(at(render(1), 2, 0), glm::vec4(0, 1, 0, 1)), 1e-6F);
}

TEST_F(Drawing, ASheetIsReadInRowsFromItsTopLeft) {
    const testing::Scratch folder;
    const std::string sheet = R"("sheet": [2, 2], "texture": )" + writeQuarters(folder);
    play(R"("one": {"type": "emitter", "bursts": [[0, 1]], "life": 3, "speed": 0, "size": 4, )" + sheet + "}");
    for (const auto& [seconds, color] :
         {std::pair{0.0, glm::vec3(1, 0, 0)}, {0.5, {0.5, 0.5, 0}}, {1.0, {0, 1, 0}}, {2.0, {0, 0, 1}}})
        EXPECT_LT(glm::distance(glm::vec3(at(render(seconds), 0, 0)), color), 0.01F) << seconds;
}

TEST_F(Drawing, ABillboardsSheetLastsUntilItEndsWithItsParent) {
    const testing::Scratch folder;
    const std::string card =
        R"("card": {"type": "billboard", "scale": 4, "sheet": [2, 2], "texture": )" + writeQuarters(folder);
    const auto isBlueAt = [&](double seconds) {
        return glm::distance(glm::vec3(at(render(seconds), 0, 0)), glm::vec3(0, 0, 1)) < 0.01F;
    };
    const InstanceId instance = play(card + "}", {}, R"("duration": 3,)");
    EXPECT_TRUE(isBlueAt(2));
    system.stop(instance, 2.5); // That cuts it short, and does not hurry it.
    EXPECT_TRUE(isBlueAt(2));
    play(card + R"(, "parent": "one"},
         "one": {"type": "emitter", "bursts": [[0, 1]], "life": 0.3, "speed": 0, "texture": "none"})");
    EXPECT_TRUE(isBlueAt(0.2));
}

TEST_F(Drawing, ABillboardKeepsItsRollWhicheverWayItsInstanceFaces) {
    const testing::Scratch folder;
    const std::string card = R"("card": {"type": "billboard", "scale": [4, 2, 1], "texture": )" + writeQuarters(folder);
    for (const float yaw : {0.0F, 150.0F, 180.0F}) {
        for (const float pitch : {0.0F, 20.0F}) {
            const glm::mat4 turned =
                glm::rotate(glm::rotate(glm::mat4(1), glm::radians(yaw), {0, 1, 0}), glm::radians(pitch), {1, 0, 0});
            // The green quarter is at the top right, and the white one below it.
            play(card + "}", {.transform = turned});
            EXPECT_TRUE(isAt(momentsOf(render(0), 1).mean, {1, 0}, 0.03)) << yaw << ", " << pitch;
            play(card + R"(, "rotation": [0, 0, 90]})", {.transform = turned});
            EXPECT_TRUE(isAt(momentsOf(render(0), 1).mean, {0, 1}, 0.03)) << yaw << ", " << pitch;
        }
    }
}

TEST_F(Drawing, AModelIsLitAndHidesWhatIsBehindIt) {
    const testing::Scratch folder;
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    const std::string model = folder.write("triangle.gltf", R"({"asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "scale": [2, 2, 2]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "corners.bin", "byteLength": 36}]})");
    system.light() = {.toSun = {0.6, 0, 0.8}, .sun = glm::vec3(2), .ambient = glm::vec3(0)};
    play(
        R"("behind": {"type": "billboard", "texture": "square", "scale": 8, "position": [0, 0, -1], "color": "#0000ff"},
            "solid": {"type": "model", "position": [-1, 0, 0], "file": ")" +
        model + "\"}");
    const Image image = render(0);
    EXPECT_NEAR(at(image, -0.5, 0.5).r, 0.5 * 2 * 0.8, 1e-3);
    EXPECT_TRUE(isAt(momentsOf(image).mean, {-1 + 2.0 / 3, 2.0 / 3}, 0.04));
    EXPECT_NEAR(momentsOf(image, 2).sum, 64 - 2, 0.1);
}

TEST_F(Drawing, AnElementWithATargetIsDrawnOnlyThere) {
    quads = {movedTo(-1, 0, 1)};
    play(R"("seen": {"type": "billboard", "texture": "square", "position": [0, 3, 0]},
            "hot": {"type": "billboard", "texture": "square", "scale": 2, "target": "haze"})");
    EXPECT_EQ(at(render(0), 0.5, 0).r, 0);
    useSteps(
        R"({"targets": {"haze": {}}, "steps": [{"callback": "particles", "args": {"target": "haze"}, "target": "haze",
                 "depth": {"target": "scene.depth", "write": false}}, {"copy": "haze"}]})");
    const Moments haze = momentsOf(render(0));
    EXPECT_NEAR(haze.sum, 2, 1e-3); // The quad hides its left half.
    EXPECT_TRUE(isAt(haze.mean, {0.5, 0}));
}

TEST_F(Drawing, VelocityIsHowFarEachThingMovedInTheFrame) {
    play(R"("rising": {"type": "emitter", "bursts": [[0, 1]], "life": 2, "speed": 2, "size": 1, "gravity": [0, -2, 0]},
            "sliding": {"type": "billboard", "position": {"keys": [[0, [-3, -2, 0]], [2, [3, -2, 0]]]}})");
    useSteps(R"({"steps": [{"copy": "scene.velocity"}]})");
    const Image image = render(0.5, 0.25);
    EXPECT_TRUE(isAt(glm::vec2(at(image, 0, 0.75)), {0, (0.75 - 0.4375) / 8}, 1e-4));
    EXPECT_TRUE(isAt(glm::vec2(at(image, -1.5, -2)), {0.75 / 8, 0}, 1e-4));
    EXPECT_EQ(glm::vec2(at(image, 0.45, 1.2)), glm::vec2(0)); // In the sprite's quad, where it gives no light.
}

TEST_F(Drawing, SeekingGivesTheBytesThatPlayingDoes) {
    view.camera() = {.position = {0, 3, 12}, .lookAt = {0, 3, 0}};
    quads = {floorAt({0, 0, 0}, 20)};
    const auto startAll = [&](std::uint32_t seed) {
        system = System(loader());
        for (const char* name : {"explosion", "fireworks"}) system.start(library.load(name), {.seed = seed});
    };
    startAll(1);
    for (int frame = 0; frame < 5; ++frame) render(3600 + frame / 4.0);
    const Image played = render(3601.25);
    startAll(1);
    EXPECT_TRUE(render(3601.25) == played);
    startAll(2);
    EXPECT_FALSE(render(3601.25) == played);
}

TEST_F(Drawing, ManyInstancesTakeOneDrawForEachElementAndAllocateNothing) {
    const auto effect =
        effectOf(R"("dot": {"type": "emitter", "rate": 3, "life": 1, "speed": 0, "size": 0.25, "texture": "square",
                                            "blend": "alpha", "color": "#ff0000"},
                                    "tail": {"type": "ribbon", "parent": "dot", "color": "#000000"})");
    std::vector<InstanceId> instances;
    const auto placeOf = [](int number) {
        return movedTo(number % 10 * 0.5F - 2, static_cast<float>(number / 10 % 10) * 0.5F - 2);
    };
    instances.reserve(100);
    for (int number = 0; number < 100; ++number)
        instances.push_back(system.start(effect, {.transform = placeOf(number)}));
    const auto step = [&](int frame) {
        for (int number = 0; number < 100; ++number) system.move(instances[number], frame / 2.0, placeOf(number));
        system.removeFinished(frame / 2.0);
        renderer.renderFrame({.timeSeconds = frame / 2.0 + 0.1});
    };
    for (int frame = 0; frame < 20; ++frame) step(frame);
    const std::size_t allocations = testing::allocations();
    const std::size_t objects = testing::glCalls().objectsCreated;
    for (int frame = 20; frame < 30; ++frame) step(frame);
    EXPECT_EQ(testing::allocations(), allocations);
    EXPECT_EQ(testing::glCalls().objectsCreated, objects);
    EXPECT_EQ(stats.draws, 2);
    EXPECT_EQ(stats.particles, 300);
    EXPECT_NEAR(momentsOf(renderer.read(target.texture())).sum, 100 * 0.25 * 0.25, 1e-3);
}

TEST_F(Drawing, ASystemRefusesAnInstancePastTheLimit) {
    const auto million = effectOf(R"("dust": {"type": "emitter", "rate": 500000, "life": 2})");
    InstanceId last{};
    for (int count = 0; count < 4; ++count) last = system.start(million);
    EXPECT_THROW(system.start(million), Error);
    EXPECT_EQ(system.instanceCount(), 4);
    system.remove(last);
    EXPECT_NO_THROW(system.start(million));
}

} // namespace
} // namespace lacquer::particles
