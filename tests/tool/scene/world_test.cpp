// Shapes, glTF files and their animation, with no GL.

#include "gltf_writer.hpp"
#include "near.hpp"
#include "scene/shapes.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <gtest/gtest.h>

namespace lacquer::scene {
namespace {

using lacquer::testing::GltfWriter;
using lacquer::testing::Scratch;

TEST(Shapes, ASpheresNormalsAreItsPoints) {
    for (const Point& point : sphere(12).points) EXPECT_LT(glm::distance(point.normal, point.position), 1e-3F);
}

TEST(Shapes, TheTeapotHasNewellsSizeAndFacesOutward) {
    const Mesh body = teapot(TeapotPart::Body, 8);
    const Mesh trim = teapot(TeapotPart::Trim, 8);
    EXPECT_EQ(body.points.size() + trim.points.size(), 32U * 9 * 9);
    EXPECT_TRUE(isNear(boundsOf(body.points).low * 3.15F, {-3, 0, -2}));
    EXPECT_NEAR(boundsOf(trim.points).high.y, 1, 1e-6);

    // By the divergence theorem, a patch that faced inward would take away its volume. Patches are compared one by one,
    // about their own middles: all those of the handle and spout, which come last, are convex.
    const std::size_t perPatch = std::size_t{6} * 8 * 8;
    for (std::size_t first = 0; first < body.indices.size(); first += perPatch) {
        const bool tube = first >= 16 * perPatch;
        float volume = 0;
        for (std::size_t i = first; i < first + perPatch; i += 3) {
            const Point& a = body.points[body.indices[i]];
            const glm::vec3 area = glm::cross(body.points[body.indices[i + 1]].position - a.position,
                                              body.points[body.indices[i + 2]].position - a.position);
            volume += tube ? area.z * a.position.z : glm::dot(area, a.position - glm::vec3(0, 0.4F, 0));
            EXPECT_NEAR(glm::length(a.normal), 1, 1e-5);
        }
        EXPECT_GT(volume, 0) << "patch " << first / perPatch;
    }
}

TEST(Scenes, AreKnownByNameOrExtension) {
    EXPECT_EQ(sceneNames(), (std::vector<std::string>{"showcase", "teapot", "campfire", "explosion", "fireworks",
                                                      "magic_circle", "sword_trail"}));
    for (const char* name : {"teapot", "a.gltf", "C#/A.GLB", "fox.glb#Walk#Side"}) EXPECT_TRUE(isScene(name)) << name;
    for (const char* name : {"", "teapot.png", "a.glb/b.png", "#"}) EXPECT_FALSE(isScene(name)) << name;
    EXPECT_EQ(sceneFile("C#/fox.glb#Walk#Side"), "C#/fox.glb");
    EXPECT_EQ(sceneFile("shot#1.png"), "shot#1.png");
    for (const auto& [name, words] : {std::pair{"teapott", "did you mean 'teapot'"}, {"absent.glb", "no such file"}}) {
        try {
            (void)makeScene(name);
            ADD_FAILURE() << name;
        } catch (const Error& error) {
            EXPECT_EQ(error.cause(), Error::Cause::BadRequest);
            EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
        }
    }
}

TEST(Scenes, TheShowcaseIsAFunctionOfTimeAlone) {
    const World world = showcaseWorld();
    Pose direct = world.rest;
    Pose roundabout = world.rest;
    world.animate(3.5, direct);
    for (const double seconds : {1e9, -4.0, 3.5}) world.animate(seconds, roundabout);
    int moved = 0;
    for (std::size_t i = 0; i < direct.objects.size(); ++i) {
        EXPECT_EQ(direct.objects[i].transform, roundabout.objects[i].transform);
        moved += direct.objects[i].transform != world.rest.objects[i].transform ? 1 : 0;
    }
    EXPECT_GT(moved, 10);
}

class Gltf : public ::testing::Test {
protected:
    World load(const std::vector<std::string>& choices = {}) { return gltfWorld(file.write(scratch), choices); }

    /// Where the square's third corner, at first (1, 1, 0), is.
    static glm::vec3 corner(const World& world, double seconds = 0, std::size_t index = 0) {
        Pose pose = world.rest;
        world.animate(seconds, pose);
        const Object& object = pose.objects.at(index);
        const std::vector<Point>& points = object.deformed.empty() ? world.meshes[object.mesh].points : object.deformed;
        return object.transform * glm::vec4(points[2].position, 1);
    }

    static std::string errorOf(const std::string& path) {
        try {
            (void)makeScene(path);
            return "no error";
        } catch (const Error& error) {
            return error.what();
        }
    }

    void addSkin() {
        const std::string joints =
            file.accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
        const std::string weights = file.accessor<std::uint8_t>(
            "VEC4", {255, 0, 0, 0, 255, 0, 0, 0, 51, 204, 0, 0, 255, 0, 0, 0}, R"(, "normalized": true)");
        const std::string binds = file.accessor<float>(
            "MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
        file.primitive(R"(, "JOINTS_0": )" + joints + R"(, "WEIGHTS_0": )" + weights);
        file.parts["nodes"] =
            R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 2, 0]}])";
        file.parts["skins"] = R"([{"joints": [1, 2], "inverseBindMatrices": )" + binds + "}]";
        file.animate("scale", {0, 1}, "VEC3", {1, 1, 1, 3, 3, 3}, "LINEAR", 2);
    }

    Scratch scratch;
    GltfWriter file;
};

TEST_F(Gltf, NodesScaleThenTurnThenMoveInsideTheirParents) {
    file.parts["nodes"] = R"([
        {"mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [2, 3, 1]},
        {"children": [0], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 5, 1]}, {"mesh": 0}])";
    file.parts["scenes"] = R"([{"nodes": [2]}, {"nodes": [1]}])";
    file.parts["scene"] = "1";
    const World world = load();
    EXPECT_EQ(world.rest.objects.size(), 1U);
    EXPECT_TRUE(isNear(corner(world), {-4, 4, 5}));
    EXPECT_TRUE(isNear(world.bounds.center(), {2, 0, 5}));
}

TEST_F(Gltf, KeysAreInterpolatedAndLoop) {
    file.animate("translation", {1, 3}, "VEC3", {0, 0, 0, 4, 0, 0});
    file.animate("translation", {0, 1, 2}, "VEC3", {0, 0, 0, 4, 0, 0, 0, 0, 0}, "STEP");
    // x = t^3, whose slope at 2 is 12.
    file.animate("translation", {0, 2}, "VEC3", {7, 7, 7, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 7, 7, 7}, "CUBICSPLINE");
    const World linear = load();
    for (const auto& [seconds, x] : {std::pair{0.5, 1.0}, {1.5, 2}, {4.5, 2}, {-0.5, 4}, {3e8 + 2, 3}})
        EXPECT_TRUE(isNear(corner(linear, seconds), {x, 1, 0})) << seconds;
    EXPECT_TRUE(isNear(corner(load({"clip1"}), 1.9), {5, 1, 0}));
    EXPECT_TRUE(isNear(corner(load({"clip2"}), 1.5), {1 + 1.5 * 1.5 * 1.5, 1, 0}));
    EXPECT_NEAR(linear.bounds.high.x, 5, 0.01);
    EXPECT_NE(errorOf(file.write(scratch) + "#walk").find("#clip0 #clip1 #clip2"), std::string::npos);
}

TEST_F(Gltf, RotationIsEvenAndTakesTheShortWay) {
    file.animate("rotation", {0, 1}, "VEC4", {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F});
    const float angle = glm::radians(45 + 90 * 0.25F);
    EXPECT_TRUE(isNear(corner(load(), 0.25), std::sqrt(2.0F) * glm::vec3(std::cos(angle), std::sin(angle), 0)));
}

TEST_F(Gltf, AnimationsOfDifferentThingsPlayTogether) {
    file.animate("translation", {0, 2}, "VEC3", {0, 0, 0, 0, 0, 2});
    file.animate("scale", {0, 4}, "VEC3", {1, 1, 1, 5, 5, 5});
    EXPECT_TRUE(isNear(corner(load(), 3), {4, 4, 1}));
}

TEST_F(Gltf, ASkinBlendsItsJointsAndIgnoresItsNode) {
    addSkin();
    EXPECT_TRUE(isNear(corner(load()), {1, 1, 0}));
    // The second joint doubles about (0, 2, 0), which takes the corner to (2, 0, 0).
    EXPECT_TRUE(isNear(corner(load(), 0.5), 0.2F * glm::vec3(1, 1, 0) + 0.8F * glm::vec3(2, 0, 0)));
    file.parts["skins"] = R"([{"joints": [1, 2]}])";
    EXPECT_TRUE(isNear(corner(load()), {1, 1 + 0.8 * 2, 0}));
}

TEST_F(Gltf, SparseMorphTargetsAreWeighted) {
    const std::string where = file.view<std::uint8_t>({2});
    const std::string offset = file.view<float>({0, 0, 4});
    const std::string target = file.append(
        "accessors",
        R"({"type": "VEC3", "componentType": 5126, "count": 4, "sparse": {"count": 1, "values": {"bufferView": )" +
            offset + R"(}, "indices": {"componentType": 5121, "bufferView": )" + where + "}}}");
    file.primitive("", R"(, "targets": [{"POSITION": 0}, {"POSITION": )" + target + "}]");
    file.parts["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "weights": [0, 0.25]}])";
    file.animate("weights", {0, 1}, "SCALAR", {0, 0, 2, 1});
    EXPECT_TRUE(isNear(corner(load(), 0.5), {2, 2, 2}));
    EXPECT_TRUE(isNear(corner(load(), 0.5, 1), {1, 1, 1}));
}

TEST_F(Gltf, InterleavedSignedNumbersAreRead) {
    const std::string view =
        file.view<std::int8_t>({0, 0, 0, 9, 0, 0, 0, 9, 127, -128, -127, 9, 0, 0, 0, 9}, R"(, "byteStride": 4)");
    file.primitive(
        R"(, "NORMAL": )" +
        file.append("accessors",
                    R"({"type": "VEC3", "componentType": 5120, "normalized": true, "count": 4, "bufferView": )" + view +
                        "}"));
    EXPECT_EQ(load().meshes[0].points[2].normal, glm::vec3(1, -1, -1));
}

TEST_F(Gltf, TheFilesFirstCameraIsUsedUnlessAnotherIsNamed) {
    file.parts["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}},
        {"name": "flat", "type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}])";
    file.parts["nodes"] =
        R"([{"mesh": 0}, {"camera": 0, "translation": [4, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678]},
        {"camera": 1, "translation": [0, 0, 2]}])";
    const Camera first = load().camera;
    EXPECT_TRUE(isNear(first.position, {4, 0, 0}));
    EXPECT_TRUE(isNear(first.lookAt, {0, 0, 0}));
    EXPECT_FLOAT_EQ(first.fovDegrees, glm::degrees(0.5F));
    EXPECT_GT(first.farPlane, 5);
    EXPECT_EQ(load({"flat"}).camera.orthoHeight, 6);
    EXPECT_GT(load({"framed"}).camera.position.y, 0);

    file.animate("translation", {0, 2}, "VEC3", {4, 0, 0, 8, 2, 0}, "LINEAR", 1);
    const Camera later = makeScene(file.write(scratch))->cameraAt(1);
    EXPECT_TRUE(isNear(later.position, {6, 1, 0}));
    EXPECT_TRUE(isNear(later.lookAt, {0, 1, 0}));
}

TEST_F(Gltf, FilesAreFoundAsPeopleNameThem) {
    scratch.write("模型 #1/data/缓冲 a.bin", file.buffer());
    scratch.write("模型 #1/a+b.bin", file.buffer());
    scratch.write("模型 #1/a b.bin", std::string(file.buffer().size(), '\0'));
    scratch.write("模型 #1/c+d e.bin", file.buffer());
    for (const char* uri : {"data/缓冲%20a.bin", R"(data\\缓冲 a.bin)", "data/缓冲+a.bin", "a+b.bin", "a%2Bb.bin",
                            R"(a\u002Bb.bin)", "c+d%20e.bin"}) {
        const std::string path = scratch.write("模型 #1/M.GLTF", "\xEF\xBB\xBF" + file.json(uri) + "\r\n");
        EXPECT_EQ(makeScene(path)->bounds().high, glm::vec3(1, 1, 0)) << uri;
    }
}

TEST_F(Gltf, APlusNamesAPictureInAGlbToo) {
    scratch.write("a+b.png", encodeImage(Image::blank({3, 1}, Format::Rgba8, Space::Srgb), "a.png"));
    scratch.write("a b.png", encodeImage(Image::blank({5, 1}, Format::Rgba8, Space::Srgb), "a.png"));
    file.parts["images"] = R"([{"uri" : "a+b.png"}, {"uri": "a%20b.png"}])";
    file.parts["textures"] = R"([{"source": 0}, {"source": 1}])";
    file.material(R"({"emissiveTexture": {"index": 0}, "normalTexture": {"index": 1}})");
    const World world = load();
    EXPECT_EQ(world.images.at(world.materials[0].maps[EmissiveMap].image).size.width, 3);
    EXPECT_EQ(world.images.at(world.materials[0].maps[NormalMap].image).size.width, 5);
    EXPECT_TRUE(isNear(corner(world), {1, 1, 0}));
}

TEST_F(Gltf, BrokenFilesSayWhatIsWrong) {
    addSkin();
    file.parts["images"] = R"([{"bufferView": 0}, {"uri": "gone.png"}])";
    file.parts["textures"] = R"([{"source": 0}, {"source": 1}])";
    file.parts["materials"] = R"([{"name": "m"}])";
    scratch.write("m.bin", file.buffer());
    const std::string good = file.json("m.bin");
    ASSERT_EQ(errorOf(scratch.write("m.gltf", good)), "no error");

    const std::string deep = R"("extras": )" + std::string(100'000, '[') + std::string(100'000, ']');
    const std::vector<std::array<std::string, 3>> cases{
        {good, "", "an empty file"},
        {R"("2.0")", R"("1.0")", "only version 2"},
        {R"("asset")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "asset")", "requires KHR_draco"},
        {R"("nodes":)", R"("nodes")", "line"},
        {R"("name": "m")", deep, "nested more than 64"},
        {"m.bin", "gone.bin", "gone.bin"},
        {R"("mesh": 0)", R"("mesh": 7)", "nodes[0].mesh refers to meshes[7], but the file has 1"},
        {R"("mesh": 0,)", "", "no mesh"},
        {R"("children": [2])", R"("children": [1])", "its own ancestor"},
        {R"("children": [2])", R"("children": [2, 2])", "two parents"},
        {"[0, 2, 0]", "[0, 2]", "nodes[2].translation needs 3 numbers"},
        {"[0, 2, 0]", "[0, 1e39, 0]", "too large"},
        {R"("count": 6)", R"("count": 7)", "accessors[1] reaches past the end"},
        {R"("count": 4)", R"("count": 4000000000000000000)", "limit of 4 GiB"},
        {R"("count": 4)", R"("count": 3)", "an index past its 3 vertices"},
        {R"("byteOffset": 0)", R"("byteOffset": 18446744073709551615)", "of its buffer"},
        {R"("type": "VEC3")", R"("type": "VEC2")", "POSITION needs 3 numbers"},
        {R"("joints": [1, 2])", R"("joints": [1])", "a joint that skins[0] lacks"},
        {R"("joints": [1, 2])", R"("joints": [1, 2, 2])", "fewer inverseBindMatrices"},
        {R"("LINEAR")", R"("CUBICSPLINE")", "one value for each time"},
        {R"("indices": 1)", R"("indices": 1, "mode": 9)", "unknown mode 9"},
        {R"("name": "m")", R"("alphaMode": "GLASS")", "alphaMode 'GLASS'"},
        {R"("name": "m")", R"("normalTexture": {"index": 0})", "images[0]: "},
        {R"("name": "m")", R"("normalTexture": {"index": 1})", "'gone.png' is missing"},
    };
    for (const auto& [from, to, words] : cases) {
        std::string text = good;
        const std::string message = errorOf(scratch.write("m.gltf", text.replace(text.find(from), from.size(), to)));
        EXPECT_NE(message.find(words), std::string::npos) << message << "\nshould say: " << words;
        EXPECT_NE(message.find("m.gltf"), std::string::npos) << message;
    }
    const std::string whole = file.glb();
    EXPECT_NE(errorOf(scratch.write("m.glb", whole.substr(0, whole.size() - 4))).find("cut short"), std::string::npos);
}

TEST_F(Gltf, DamageGivesAnErrorOrAWorldThatIsInRange) {
    addSkin();
    const std::string good = file.glb();
    std::mt19937 random(1);
    int refused = 0;
    constexpr int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        std::string bytes = good;
        const std::size_t digit = bytes.find_first_of("0123456789", random() % bytes.size());
        if (round % 4 == 0 || digit == std::string::npos) {
            bytes[random() % bytes.size()] = static_cast<char>(random());
        } else {
            bytes[digit] = static_cast<char>('0' + random() % 10);
            if (bytes[digit - 1] == ' ' && random() % 4 == 0) bytes[digit - 1] = '-';
        }
        try {
            const World world = gltfWorld(scratch.write("m.glb", bytes), {});
            ASSERT_TRUE(std::isfinite(world.camera.farPlane)) << round;
            for (const Mesh& mesh : world.meshes)
                for (const std::uint32_t index : mesh.indices) ASSERT_LT(index, mesh.points.size()) << round;
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, rounds / 10);
    EXPECT_LT(refused, rounds);
}

} // namespace
} // namespace lacquer::scene
