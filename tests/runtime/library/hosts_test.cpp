// A host's own textures and framebuffers, and what its listeners may do in the middle of a frame.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Hosts = Rig;
RUN_IN_EVERY_MODE(Hosts);

TEST_P(Hosts, DepthCanBeReadBeforeTheFirstFrame) {
    const Texture depth = host.texture({2, 2}, [](Pixel) { return vec4(0.25); }, Space::Data, Format::Depth32F);
    EXPECT_EQ(renderer->read(depth).at(0, 0).r, 0.25F);
}

TEST_P(Hosts, ARemovedHostTargetIsLeftAlone) {
    const Texture t = host.texture({2, 2}, [](Pixel) { return green; });
    RenderTarget& a = renderer->addTarget({.size = {2, 2}});
    RenderTarget& b = renderer->addTarget({.size = {2, 2}, .format = t.format, .texture = t.id});
    addView(b, {}, {green});
    addView(a, {}).afterView([&](RenderView&) { renderer->removeTarget(b); });
    frame();
    EXPECT_PICTURE(renderer->read(t), green);
}

TEST_P(Hosts, AViewRemovedInMidFrameLeavesBlack) {
    view->viewport() = {0, 0, 0.5, 1};
    RenderView& second = addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}}, {nothing});
    view->afterView([&](RenderView&) { renderer->screen().removeView(second); });
    EXPECT_EQ(frame().at(7, 0), nothing);
}

TEST_P(Hosts, AListenerCanSwitchOnAViewThatSeesItsTarget) {
    RenderTarget& a = renderer->addTarget({.name = "a", .size = {2, 2}});
    addView(a, {}, {blue});
    RenderView& switcher = addView(a, {}, {blue});
    RenderView& mirror = a.addView({.active = false, .inputs = {"a"}});
    mirror.onDraw("scene", [&](const DrawContext& at) { host.paint({red}, at.input("a")); });
    switcher.beforeView([&](RenderView&) { mirror.setActive(true); });
    frame();
    EXPECT_PICTURE(renderer->read(a.texture()), red) << "the last frame was black";
}

TEST_P(Hosts, ATextureWithAnSrgbFormatIsDecodedOnce) {
    const Texture video = host.texture({1, 1}, [](Pixel) { return red; }, Space::Srgb, Format::Srgb8Alpha8);
    const std::array<unsigned char, 4> half{188, 188, 188, 255};
    glBindTexture(GL_TEXTURE_2D, video.id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, half.data());
    renderer->setTexture("video", video);
    EXPECT_PICTURE(run(R"({"images": {"video": {}}, "steps": [{"copy": "video"}]})"), vec4(0.5, 0.5, 0.5, 1), 0.01F);
    view->chain().assign({});
    view->settings().sceneSpace = Space::Srgb;
    view->setScene({.color = video});
    EXPECT_PICTURE(frame(), vec4(0.5, 0.5, 0.5, 1), 0.01F);
}

TEST_P(Hosts, OtherDrawBuffersAreLeftAlone) {
    const Texture other = host.texture(size, [](Pixel) { return green; });
    glBindFramebuffer(GL_FRAMEBUFFER, host.framebuffer());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, other.id, 0);
    const std::array<GLenum, 2> buffers{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, buffers.data());
    view->chain().add("copy.frag");
    EXPECT_PICTURE(frame(), ramp);
    // Plain OpenGL ES 3.0 has one mask for all.
    if (!context::isEs() || GLAD_GL_ES_VERSION_3_2 || listsExtension("GL_OES_draw_buffers_indexed")) {
        EXPECT_PICTURE(renderer->read(other), green);
    }
}

TEST_P(Hosts, AChainCanBeAppliedInPlace) {
    const Texture scene = host.texture(size, ramp);
    shader("flip.frag", "color = texture(source, 1.0 - uv);");
    RenderView& inPlace = renderer->addTarget({.size = size, .format = scene.format, .texture = scene.id}).addView();
    inPlace.chain().add("flip.frag");
    inPlace.apply({.color = scene}, {.size = size});
    EXPECT_PICTURE(renderer->read(scene), [](Pixel p) { return vec4(1 - p.u, 1 - p.v, 0.25, 1); });

    glBindFramebuffer(GL_FRAMEBUFFER, host.framebuffer());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene.id, 0);
    view->chain().add("flip.frag");
    view->apply({.color = scene}, {.size = size});
    EXPECT_PICTURE(renderer->read(scene), ramp) << "through the screen's framebuffer";
}

TEST_P(Hosts, AMinimisedWindowsSceneMayHaveNoSize) {
    Texture scene = host.texture(size, ramp);
    scene.size = {};
    EXPECT_NO_THROW(view->apply({.color = scene}, {.size = {}}));
    EXPECT_REFUSED(view->apply({.color = scene}, {.size = size}), "have a size");
}

TEST_P(Hosts, ASavedLayoutKeepsNamesThatHaveDots) {
    const TextureTargetDesc target{.name = "cam.left", .size = {2, 2}};
    renderer->addTarget(target);
    add(R"({"params": {"e": {"type": "enum", "values": ["x", "rec.log"]}}, "images": {"p": {"color": [0, 0, 0]}},
        "steps": [{"copy": "p", "if": "e"}]})")
        .set("p", "cam.left")
        .set("e", "rec.log");
    renderer->addFile("out/l.json", layoutToJson({.targets = {target}, .views = {view->describe()}}, "out/l.json"));
    const Use& loaded = view->chain().add(renderer->loadLayout("out/l.json").value().views[0].chain[0]);
    EXPECT_EQ(loaded.get("p"), Value("cam.left"));
    EXPECT_EQ(loaded.get("e"), Value(1));
}

} // namespace
} // namespace lacquer::testing
