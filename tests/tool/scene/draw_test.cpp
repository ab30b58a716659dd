// What the scenes draw, against geometry and the material model.

#include "gltf_writer.hpp"
#include "near.hpp"
#include "scene/scene.hpp"
#include "support/gl.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace lacquer::scene {
namespace {

constexpr int side = 48;
constexpr int middle = side / 2;

/// The share of pixels that differ by more than `tolerance`. A NaN differs from everything.
double shareChanged(const Image& a, const Image& b, float tolerance = 0.02F) {
    int changed = 0;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) changed += glm::distance(a.at(x, y), b.at(x, y)) <= tolerance ? 0 : 1;
    return 1.0 * changed / (side * side);
}

glm::vec2 clipOf(int x, int y) { return (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F; }

class Drawing : public lacquer::testing::GlTest {
protected:
    void show(const std::string& name) {
        if (scene) scene->detach(renderer, view);
        scene = makeScene(name);
        scene->attach(renderer, view);
    }
    void showFile() { show(file.write(scratch)); }

    Image render(double seconds = 0, double deltaSeconds = 0) {
        renderer.renderFrame({.timeSeconds = seconds, .deltaSeconds = deltaSeconds});
        return renderer.read(target.texture());
    }

    void useSteps(const std::string& steps, const std::string& keys = "") {
        const std::string name = "test" + std::to_string(++compositors) + ".json";
        renderer.addFile(name,
                         R"({"targets": {"output": {"format": "rgba32f"}}, "steps": [)" + steps + "]" + keys + "}");
        view.chain().assign({});
        view.chain().add(name);
    }

    void useBuffer(const std::string& buffer, const std::string& keys = "") {
        renderer.addFile("show.frag", "#version 330\nin vec2 uv; out vec4 color; uniform sampler2D shown;\n"
                                      "void main() { color = texelFetch(shown, ivec2(gl_FragCoord.xy), 0); }");
        useSteps(R"({"shader": "show.frag", "inputs": {"shown": ")" + buffer + R"("}})", keys);
    }

    /// Gives the file a picture of 2x2 texels, from the bottom left, as its next texture.
    void addTexture(const std::array<glm::vec4, 4>& texels) {
        Image image = Image::blank({2, 2}, Format::Rgba8, Space::Srgb);
        for (int i = 0; i < 4; ++i) image.set(i % 2, i / 2, texels[i]);
        const std::string source =
            file.append("images", R"({"bufferView": )" + file.view(encodeImage(image, "a.png")) + "}");
        file.append("textures", R"({"sampler": 0, "source": )" + source + "}");
        file.parts["samplers"] = R"([{"magFilter": 9728}])";
    }

    lacquer::testing::Scratch scratch;
    lacquer::testing::GltfWriter file;
    Renderer renderer{loader()};
    RenderTarget& target = renderer.addTarget({.size = {side, side}, .format = Format::Rgba32F});
    /// It sees from -2 to 2 in the plane z = 0, so the file's square fills the middle half.
    RenderView& view =
        target.addView({.camera = Camera{.position = {0, 0, 2}, .fovDegrees = 90, .nearPlane = 0.5F, .farPlane = 10}});
    std::shared_ptr<Scene> scene;
    int compositors = 0;
};

TEST_F(Drawing, DepthFollowsATiltedPlaneEitherWayRound) {
    file.parts["nodes"] = R"([{"mesh": 0, "rotation": [0, 0.258819, 0, 0.965926]}])"; // 30 degrees about y.
    showFile();
    useBuffer("scene.depth");
    for (const bool reversed : {false, true}) {
        view.camera().reversedDepth = reversed;
        const Image depth = render();
        for (int x = middle - 6; x < middle + 6; ++x) {
            const float distance = 2 / (1 - clipOf(x, 0).x * std::tan(glm::radians(30.0F)));
            const float expected = (1 / 0.5F - 1 / distance) / (1 / 0.5F - 1 / 10.0F);
            EXPECT_NEAR(depth.at(x, middle).r, reversed ? 1 - expected : expected, 1e-4);
        }
        EXPECT_EQ(depth.at(0, 0).r, reversed ? 0 : 1);
    }
}

TEST_F(Drawing, ASkinShowsItsOutsideWhereverAMirrorIs) {
    file.primitive(R"(, "NORMAL": )" +
                   file.accessor<float>("VEC3", {0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F}) +
                   R"(, "JOINTS_0": )" + file.accessor("VEC4", std::vector<std::uint8_t>(16)) + R"(, "WEIGHTS_0": )" +
                   file.accessor("VEC4", std::vector<float>(16, 0.25F)));
    file.parts["skins"] = R"([{"joints": [1]}])";
    // The joints alone place a skin, so a mirror in its own node changes nothing.
    for (const auto& [nodes, x] : {std::pair{R"([{"mesh": 0, "skin": 0}, {"scale": [-1, 1, 1]}])", -0.6},
                                   {R"([{"mesh": 0, "skin": 0}, {"scale": [1, -1, 1]}])", 0.6},
                                   {R"([{"mesh": 0, "skin": 0, "scale": [-1, 1, 1]}, {}])", 0.6}}) {
        file.parts["nodes"] = nodes;
        showFile();
        useBuffer("scene.normals");
        EXPECT_TRUE(isNear(render().at(middle, middle), {x, 0, 0.8})) << nodes;
    }
}

TEST_F(Drawing, AModelFarFromTheOriginLooksAsItDoesThere) {
    const auto framed = [&](const std::string& nodes) {
        file.parts["nodes"] = nodes;
        showFile();
        view.camera() = scene->camera();
        return render();
    };
    const std::string turned = R"({"mesh": 0, "rotation": [0, 0.258819, 0, 0.965926])";
    const Image atHome = framed("[" + turned + "}]");
    EXPECT_GT(glm::distance(atHome.at(middle, middle), atHome.at(0, middle)), 0.1F);
    EXPECT_EQ(shareChanged(framed("[" + turned + R"(, "translation": [500000.3, 70.1, 5000000.2]}])"), atHome), 0);
    EXPECT_EQ(shareChanged(framed("[" + turned + R"(}, {"children": [0], "translation": [1.5e11, 0, 0]}])"), atHome),
              0);

    // The positions themselves are far out.
    file.parts["meshes"] = R"([{"primitives": [{"indices": 1, "attributes": {"POSITION": )" +
                           file.accessor<float>("VEC3", {-1, -1, 5e6F, 1, -1, 5e6F, 1, 1, 5e6F, -1, 1, 5e6F}) + "}}]}]";
    EXPECT_EQ(shareChanged(framed("[" + turned + "}]"), atHome), 0);
}

TEST_F(Drawing, ACameraInAFarModelsCoordinatesStillSeesIt) {
    showFile();
    const Image atHome = render();
    const Camera near = view.camera();
    file.parts["nodes"] = R"([{"mesh": 0, "translation": [500000, 0, 5000000]}])";
    showFile();
    EXPECT_EQ(scene->brought(near), near);
    Camera far = near;
    far.lookAt = {500000, 0, 5000000};
    far.position += far.lookAt;
    view.camera() = scene->brought(far);
    EXPECT_EQ(shareChanged(render(), atHome), 0);
}

TEST_F(Drawing, NormalsAreInViewSpaceUnderStretchingAndMirroring) {
    const std::string normals =
        file.accessor<float>("VEC3", {0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F});
    view.camera().position = {0, 3, 4};
    const auto inView = [](glm::vec3 n) {
        return glm::normalize(glm::vec3(n.x, 0.8 * n.y - 0.6 * n.z, 0.6 * n.y + 0.8 * n.z));
    };
    showFile();
    useBuffer("scene.normals");
    EXPECT_TRUE(isNear(render().at(middle, middle), inView({0, 0, 1}))) << "flat";
    EXPECT_TRUE(isNear(render().at(0, 0), {0, 0, 0}));

    file.primitive(R"(, "NORMAL": )" + normals);
    file.parts["nodes"] = R"([{"mesh": 0, "scale": [-2, 1, 1]}])";
    showFile();
    EXPECT_TRUE(isNear(render().at(middle, middle), inView({-0.3, 0, 0.8})));
}

TEST_F(Drawing, AnIdIsThatOfTheNode) {
    file.parts["nodes"] = R"([{"children": [1]}, {"mesh": 0}])";
    showFile();
    useBuffer("scene.ids");
    const Image ids = render();
    EXPECT_EQ(ids.at(middle, middle).r, 2);
    EXPECT_EQ(ids.at(0, 0).r, 0);
}

TEST_F(Drawing, ANormalMapTiltsAlongUAndUp) {
    const glm::vec4 texel(204 / 255.0F, 51 / 255.0F, 1, 1);
    addTexture({texel, texel, texel, texel});
    file.material(R"({"normalTexture": {"index": 0, "scale": 0.5}, "doubleSided": true})");
    showFile();
    useBuffer("scene.normals");
    EXPECT_TRUE(isNear(render().at(middle, middle), glm::normalize(glm::vec3(0.3, -0.3, 1))));
    view.camera().position.z = -2; // From behind, the normal is reversed, and the view's x and z are too.
    EXPECT_TRUE(isNear(render().at(middle, middle), glm::normalize(glm::vec3(0.3, 0.3, 1))));
}

TEST_F(Drawing, VelocityFollowsNodesAndMorphsAndLeavesOutJitter) {
    file.primitive("", R"(, "targets": [{"POSITION": )" +
                           file.accessor<float>("VEC3", {0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}) + "}]");
    file.animate("translation", {0, 1}, "VEC3", {0, 0, 0, 1, 0, 0});
    file.animate("weights", {0, 1}, "SCALAR", {0, -2});
    showFile();
    useBuffer("scene.velocity", R"(, "jitter": true)");
    (void)render(0.7);
    const Image velocity = render(0.25, 0.125);
    EXPECT_TRUE(isNear(velocity.at(middle, middle), glm::vec3(0.125, -0.25, 0) / 4.0F, 1e-4F));
    EXPECT_TRUE(isNear(velocity.at(0, side - 1), {0, 0, 0}, 1e-6F));
}

TEST_F(Drawing, VelocityFollowsTheCameraOnSurfacesAndTheBackdrop) {
    showFile();
    useBuffer("scene.velocity");
    (void)render();
    view.camera().position.x = view.camera().lookAt.x = 0.2F;
    Image velocity = render();
    EXPECT_TRUE(isNear(velocity.at(middle, middle), {-0.05, 0, 0}, 1e-4F));
    EXPECT_TRUE(isNear(velocity.at(0, 0), {0, 0, 0}, 1e-6F)) << "the backdrop is infinitely far";

    view.camera().lookAt.x += 2 * std::tan(0.1F);
    velocity = render();
    const float now = clipOf(2, middle).x;
    EXPECT_NEAR(velocity.at(2, middle).x, (now - std::tan(std::atan(now) + 0.1F)) / 2, 1e-4);
}

TEST_F(Drawing, JitterMovesThePicture) {
    show("teapot");
    useBuffer("input");
    const Image steady = render();
    EXPECT_EQ(render(), steady);
    useBuffer("input", R"(, "jitter": true)");
    EXPECT_GT(shareChanged(render(), render()), 0.01);
}

TEST_F(Drawing, TheUnlitTeapotsColourIsItsWorldNormal) {
    show("teapot");
    scene->lighting = false;
    view.camera().position = {0, 0, 2.5F};
    const Image color = render(1);
    useBuffer("scene.normals");
    const Image normals = render(1);
    int covered = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::vec3 normal = normals.at(x, y);
            if (normal == glm::vec3(0)) continue;
            ++covered;
            for (int axis = 0; axis < 3; ++axis)
                ASSERT_NEAR(color.at(x, y)[axis], srgbToLinear(0.5 + 0.5 * normal[axis]), 3e-3);
        }
    }
    EXPECT_GT(covered, 200);
    EXPECT_GT(normals.at(middle, middle).z, 0.9);
}

TEST_F(Drawing, TexturesAreUprightDecodedAndTinted) {
    addTexture({{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, glm::vec4(128 / 255.0F)}});
    const auto use = [&](const std::string& keys) {
        file.material(R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness":
            {"baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": {"index": 0)" +
                      keys + "}}}");
        showFile();
        return render();
    };
    const Image image = use("");
    EXPECT_TRUE(isNear(image.at(18, 18), {1, 0, 0}));
    EXPECT_TRUE(isNear(image.at(30, 18), {0, 0.5, 0}));
    EXPECT_TRUE(isNear(image.at(18, 30), {0, 0, 1}));
    EXPECT_TRUE(isNear(image.at(30, 30), 0.21586F * glm::vec3(1, 0.5, 1)));
    EXPECT_EQ(image.at(30, 30).a, 1) << "an opaque material has no alpha";
    EXPECT_TRUE(
        isNear(use(R"(, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}})").at(30, 18), {1, 0, 0}));
}

TEST_F(Drawing, MapsEqualTheFactorsThatTheyHold) {
    const glm::vec4 texel(0, 102 / 255.0F, 204 / 255.0F, 1);
    addTexture({texel, texel, texel, texel});
    const auto use = [&](const std::string& material) {
        file.material(material);
        showFile();
        return render().at(middle, middle);
    };
    const glm::vec3 plain = use(R"({"pbrMetallicRoughness": {"roughnessFactor": 0.4, "metallicFactor": 0.8}})");
    const std::string mapped = R"({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}})";
    EXPECT_TRUE(isNear(use(mapped + "}"), plain));
    EXPECT_TRUE(isNear(use(mapped + R"(, "emissiveFactor": [1, 1, 0.5], "emissiveTexture": {"index": 0}})"),
                       plain + glm::vec3(0, srgbToLinear(0.4), srgbToLinear(0.8) / 2)));
    const glm::vec3 occluded = use(mapped + R"(, "occlusionTexture": {"index": 0}})");
    EXPECT_LT(occluded.r, plain.r - 0.1);
    EXPECT_TRUE(
        isNear(use(mapped + R"(, "occlusionTexture": {"index": 0, "strength": 0.5}})"), (plain + occluded) / 2.0F));
}

TEST_F(Drawing, AlphaModesCutAndBlend) {
    showFile();
    const glm::vec3 behind = render().at(0, middle);
    const auto use = [&](const std::string& keys) {
        file.material(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.25]}, )" + keys + "}");
        showFile();
        scene->lighting = false;
        return render().at(middle, middle);
    };
    EXPECT_TRUE(isNear(use(R"("alphaMode": "MASK")"), behind));
    EXPECT_TRUE(isNear(use(R"("alphaMode": "MASK", "alphaCutoff": 0.2)"), {1, 0, 0}));
    const glm::vec4 blended = use(R"("alphaMode": "BLEND")");
    EXPECT_TRUE(isNear(blended, glm::mix(behind, {1, 0, 0}, 0.25F)));
    EXPECT_NEAR(blended.a, 1, 1e-3);
    view.camera().position.z = -2;
    EXPECT_TRUE(isNear(use(R"("alphaMode": "OPAQUE")"), behind)) << "its back is culled";
    EXPECT_TRUE(isNear(use(R"("doubleSided": true)"), {1, 0, 0}));
}

TEST_F(Drawing, AShadowFallsAlongTheLightAndTakesAwayItsShare) {
    // The light comes from (-0.48, 0.64, 0.6), with strength 0.8, so the small square shades the large one's middle.
    file.material(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}})");
    showFile();
    const glm::vec4 lit = render().at(middle, middle);
    file.parts["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "translation": [-0.48, 0.64, 0.6], "scale": [0.2, 0.2, 1]}])";
    showFile();
    const glm::vec4 lost = lit - render().at(middle, middle);
    EXPECT_NEAR(lost.r - lost.g, 0.8 * 0.6 * (1 - 0.04), 3e-3);
}

TEST_F(Drawing, StepsChooseLayersQueuesAndSchemes) {
    file.material(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})");
    showFile();
    const auto with = [&](const std::string& args) {
        useSteps(R"({"callback": "scene", "clear": [0, 0, 0, 0], "args": {)" + args + "}}");
        return render();
    };
    for (const char* subjectAlone : {R"("mask": 2)", R"("queues": [10, 50])"}) {
        const Image image = with(subjectAlone);
        EXPECT_EQ(image.at(middle, middle).a, 1);
        EXPECT_EQ(image.at(0, 0).a, 0);
    }
    for (const char* backdropAlone : {R"("mask": 1)", R"("queues": [0, 49])"})
        EXPECT_TRUE(isNear(with(backdropAlone).at(middle, middle), with("").at(0, middle)));
    EXPECT_TRUE(isNear(with(R"("scheme": "unlit")").at(middle, middle), {1, 0, 0}));
    EXPECT_TRUE(isNear(with(R"("scheme": "normals")").at(middle, middle), {0, 0, 1}));
}

TEST_F(Drawing, AStepsBlendingOutlastsTheScenesOwnPasses) {
    show("showcase");
    view.camera() = scene->camera();
    const auto sky = [&](const std::string& clear) {
        useSteps(R"({"callback": "scene", "blend": "add", "clear": )" + clear + "}");
        return render().at(0, side - 1);
    };
    EXPECT_TRUE(isNear(sky("[0, 0, 1, 0]") - sky("[0, 0, 0, 0]"), {0, 0, 1}));
}

TEST_F(Drawing, BoxesOutlineObjects) {
    show("teapot");
    view.camera().position.z = 4;
    const Image plain = render();
    scene->showBoxes = true;
    const Image boxed = render();
    EXPECT_GT(shareChanged(plain, boxed), 0.02);
    // The body's nearest face is at z = 2 / 3.15 * 1.6, and its bottom edge at y = -0.8.
    const auto row = static_cast<int>((1 - 0.8 / (4 - 2 / 3.15 * 1.6)) * middle);
    EXPECT_TRUE(isNear(boxed.at(middle, row), {0.1, 1, 0.2}));
}

TEST_F(Drawing, TheShowcaseIsTheSameWhateverCameBeforeAndHoweverDepthRuns) {
    show("showcase");
    view.camera() = scene->camera();
    const Image first = render(2);
    EXPECT_EQ(shareChanged(first, first), 0) << "it holds a NaN";
    EXPECT_GT(first.at(middle, middle).r, 3 * first.at(middle, middle).g) << "the teapot is red";
    EXPECT_GT(shareChanged(render(5), first), 0.02);
    EXPECT_EQ(render(2), first);

    view.camera().reversedDepth = true;
    EXPECT_LT(shareChanged(render(2), first), 0.005);
    if (!GLAD_GL_ARB_clip_control) return;
    view.camera().zeroToOneDepth = true;
    show("showcase");
    EXPECT_LT(shareChanged(render(2), first), 0.005);
}

TEST_F(Drawing, TheMonitorShowsTheViewsOwnInputUpright) {
    Image picture = Image::blank({1, 2}, Format::Rgba8, Space::Srgb);
    picture.set(0, 1, {0, 128 / 255.0F, 0, 1});
    const OwnedTexture texture = renderer.upload(picture);
    renderer.setTexture("feed", *texture);
    view.settings().inputs = {"feed"};
    show("showcase");
    scene->lighting = false;
    view.camera() = {.position = {2.21F, -0.46F, 1.26F}, .lookAt = {2.62F, -0.46F, 0.35F}};
    const Image image = render();
    EXPECT_TRUE(isNear(image.at(middle, side * 7 / 8), {0, 0.21586, 0}));
    EXPECT_TRUE(isNear(image.at(middle, side / 8), {0, 0, 0}));
}

TEST(Attaching, NeedsNoGlAndViewsShareOneMonitor) {
    Renderer renderer{Loader{}};
    const std::size_t before = renderer.targets().size();
    const std::shared_ptr<Scene> scene = makeScene("showcase");
    const auto attach = [&](RenderView& view) { scene->attach(renderer, view); };
    RenderView& left = renderer.screen().addView({}, attach);
    RenderView& right = renderer.screen().addView({}, attach);
    renderer.screen().resize({64, 64});
    EXPECT_EQ(renderer.targets().size(), before + 1);
    EXPECT_EQ(renderer.plan().views.size(), 2U);

    scene->detach(renderer, left);
    EXPECT_TRUE(left.settings().inputs.empty());
    EXPECT_EQ(renderer.targets().size(), before + 1);
    scene->detach(renderer, right);
    EXPECT_EQ(renderer.targets().size(), before);
    EXPECT_EQ(scene.use_count(), 1);
}

} // namespace
} // namespace lacquer::scene
