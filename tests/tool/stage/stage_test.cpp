#include "stage/stage.hpp"

#include "../scene/gltf_writer.hpp"
#include "support/gl.hpp"
#include "support/scratch.hpp"

namespace lacquer {
namespace {

class Staging : public testing::GlTest {
protected:
    std::string picture(const char* name, Extent size, const glm::vec4& color) const {
        Image image = Image::blank(size, Format::Rgba8, Space::Srgb);
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x) image.set(x, y, color);
        saveImage(image, scratch.path(name));
        return scratch.path(name);
    }

    Image draw(stage::Stage& stage, const RenderTarget& target) {
        stage.renderFrame({});
        return renderer.read(target.texture());
    }

    testing::Scratch scratch;
    Renderer renderer{loader(), stage::rendererDesc()};
    static constexpr glm::vec4 red{1, 0, 0, 1};
    static constexpr glm::vec4 blue{0, 0, 1, 1};
};

TEST_F(Staging, ALayoutThatFailsLeavesTheOldOneAndNoTarget) {
    {
        stage::Stage stage(renderer, {.compositors = {"invert"}, .sets = {"invert.amount=0.25"}});
        RenderTarget& target = stage.buildOffscreen({32, 18});
        const Image before = draw(stage, target);
        const std::size_t targets = renderer.targets().size();

        const LayoutDesc broken{.targets = {{.name = "spare", .size = {4, 4}, .views = {{}}}},
                                .views = {{}, {.chain = {{.use = "no_such_effect"}}}}};
        EXPECT_THROW(stage.replace(broken, target), Error);
        EXPECT_THROW(stage.addView(target, {.scene = "no_such_scene"}), Error);
        EXPECT_EQ(target.viewCount(), 1U);
        EXPECT_EQ(renderer.targets().size(), targets);
        EXPECT_TRUE(draw(stage, target) == before);
    }
    EXPECT_TRUE(renderer.targets().empty());
}

TEST_F(Staging, AViewGoesFromPictureToSceneAndBack) {
    stage::Stage stage(renderer, {.input = picture("red.png", {8, 8}, red)});
    const RenderTarget& target = stage.buildOffscreen();
    RenderView& view = *stage.views().front();
    EXPECT_EQ(draw(stage, target).at(0, 0), red);
    stage.show(view, "teapot");
    EXPECT_NE(draw(stage, target).at(0, 0), red);
    EXPECT_THROW(stage.show(view, scratch.path("gone.png")), Error);
    EXPECT_NE(stage.sceneOf(view), nullptr);
    stage.show(view, {});
    EXPECT_EQ(draw(stage, target).at(0, 0), red);
}

TEST_F(Staging, ADescribedViewGoesOnFollowingAnAnimatedCamera) {
    testing::GltfWriter file;
    file.parts["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])";
    file.parts["nodes"] = R"([{"mesh": 0}, {"camera": 0}])";
    file.animate("translation", {0, 4}, "VEC3", {0, 0, 5, 4, 0, 5}, "LINEAR", 1);
    stage::Stage stage(renderer, {.scene = file.write(scratch)});
    RenderTarget& target = stage.buildOffscreen({8, 8});
    const auto rebuiltAt = [&](double seconds) {
        stage.replace(stage.describe(), target);
        stage.renderFrame({.timeSeconds = seconds});
        return stage.views().front()->camera().position.x;
    };
    EXPECT_FLOAT_EQ(rebuiltAt(1), 1);
    EXPECT_FLOAT_EQ(rebuiltAt(2), 2);
    stage.views().front()->camera().position.x = -1;
    EXPECT_FLOAT_EQ(rebuiltAt(3), -1);
}

TEST_F(Staging, ReloadingTakesUpASavedPictureAndOutlivesABrokenOne) {
    stage::Stage stage(renderer, {.input = picture("in.png", {2, 2}, red)});
    const RenderTarget& target = stage.buildOffscreen();
    EXPECT_FALSE(stage.reload().changed);
    scratch.write("in.png", "half saved");
    EXPECT_TRUE(hasErrors(stage.reload().diagnostics));
    EXPECT_EQ(draw(stage, target).at(0, 0), red);
    picture("in.png", {9, 9}, blue);
    EXPECT_TRUE(stage.reload().changed);
    EXPECT_EQ(draw(stage, target).at(0, 0), blue);
}

} // namespace
} // namespace lacquer
