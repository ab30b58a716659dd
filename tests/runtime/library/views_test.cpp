// Views, texture targets and layouts.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

using Views = Rig;
RUN_IN_EVERY_MODE(Views);

TEST_P(Views, NeighboursMeetExactly) {
    view->setActive(false);
    const vec4 colors[] = {red, green, blue};
    for (int i = 0; i < 3; ++i) addView(renderer->screen(), {.viewport = {i / 3.0, 0, 1 / 3.0, 1}}, {colors[i]});
    resize({10, 2});
    EXPECT_PICTURE(frame(), [&](Pixel p) { return colors[(p.x >= 3) + (p.x >= 7)]; });
    resize({1, 1});
    EXPECT_PICTURE(frame(), green);
    EXPECT_EQ(sceneDraws, 0);
}

TEST_P(Views, AnEffectGivesTheSamePixelsWhereverItsViewStands) {
    resize({16, 12});
    shader("place.frag", "color = vec4(gl_FragCoord.xy, texture(source, uv + texelSize).xy);",
           "uniform vec2 texelSize;");
    add(R"({"steps": [{"shader": "shift.frag", "clear": [9, 9, 9, 9]}, {"shader": "place.frag"}]})");
    for (const Rect at : {Rect{0, 0, 8, 6}, {4, 3, 8, 6}, {-4, 9, 8, 6}, {12, -3, 8, 6}, {32, 0, 8, 6}}) {
        view->viewport() = {at.x / 16.0, at.y / 12.0, 0.5, 0.5};
        EXPECT_PICTURE(frame(),
                       [&](Pixel p) {
                           const int x = p.x - at.x;
                           const int y = p.y - at.y;
                           if (x < 0 || x >= 8 || y < 0 || y >= 6) return nothing;
                           const Pixel read = pixelAt(std::min(x + 2, 7), std::min(y + 1, 5), at.size());
                           return vec4(x + 0.5, y + 0.5, read.u, read.v);
                       })
            << at.x << "," << at.y;
    }
}

TEST_P(Views, EachReplacesWhatLiesBeneathAndNoMore) {
    RenderView& inset = renderer->screen().addView({.viewport = {0.5, 0, 0.5, 1}});
    inset.onDraw("scene", [&](const DrawContext&) {
        glClearColor(0, 0, 0.5, 0.5);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    });
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? ramp(p) : vec4(0, 0, 0.5, 0.5); });
    shader("holes.frag", "if (uv.y < 0.5) discard; color = vec4(1);");
    inset.chain().add(save(R"({"steps": [{"shader": "holes.frag", "clear": [0, 0, 0, 0]}]})"));
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? ramp(p) : p.y < 3 ? nothing : white; });
    renderer->screen().removeView(inset);
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Views, OneCanBlendOverThoseBeneath) {
    RenderView& hud =
        addView(renderer->screen(), {.blend = Blend::over()}, {.color = {1, 0, 0, 0.25}, .area = leftHalf});
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 4 ? ramp(p) * 0.75F + red * 0.25F : ramp(p); });
    hud.settings().blend = Blend::add();
    hud.chain().add(save(R"({"steps": [{"shader": "gain.frag", "uniforms": {"gain": 2}, "blend": "add"}]})"));
    EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(p) + (p.x < 4 ? vec4(3, 0, 0, 0.75) : nothing); });
}

TEST_P(Views, ARenderScaleSizesTheWholeChain) {
    add(R"({"steps": [{"shader": "size.frag"}, {"shader": "plus.frag", "uniforms": {"value": [0, 0, "width", 0]}}]})");
    for (const auto& [scale, right] : {std::pair{0.5, vec4(4, 3, 4, 1)}, {2, {16, 12, 16, 1}}, {0.01, white}}) {
        view->settings().scale = scale;
        EXPECT_PICTURE(frame(), right) << scale;
    }
    view->chain().assign({});
    view->settings().scale = 2;
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Views, AMinimisedWindowDrawsNothing) {
    view->chain().add("simple_bloom").set("intensity", 0);
    for (const Extent none : {Extent{0, 0}, {8, 0}, {-1, 6}}) {
        host.soil();
        renderer->renderFrame({.size = none});
        EXPECT_PICTURE(host.read(), Host::stale);
    }
    EXPECT_EQ(sceneDraws, 0);
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Views, OneThatFailsLeavesTheOthersDrawn) {
    addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}}, {green});
    view->onDraw("gone", painting({}));
    add(R"({"steps": [{"callback": "gone"}]})");
    view->onDraw("gone", {});
    EXPECT_REFUSED(frame(), "gone");
    EXPECT_EQ(host.read().at(7, 0), green);
}

/// Gives a view a scene that shows one of its inputs, plus a colour.
void show(RenderView& view, const Host& host, const char* input, vec4 plus) {
    view.onDraw("scene", [&host, input, plus](const DrawContext& at) { host.paint({plus}, at.input(input)); });
}

TEST_P(Views, TextureTargetsAreDrawnInTheOrderOfWhatTheySample) {
    RenderTarget& last = renderer->addTarget({.name = "last", .size = size});
    RenderTarget& middle = renderer->addTarget({.name = "middle", .size = size});
    RenderTarget& first = renderer->addTarget({.name = "first", .size = size, .format = Format::Rgba32F});
    EXPECT_EQ(first.texture().id, 0U);
    addView(first, {});
    show(middle.addView({.inputs = {"first"}}), host, "first", {0, 0, 1, 0});
    const std::string picture = save(R"({"images": {"i": {"color": [0, 0, 0]}}, "steps": [{"copy": "i"}]})");
    addView(last, {.chain = {{.use = picture, .params = {{"i", "middle"}}}}});
    view->settings().inputs = {"last"};
    show(*view, host, "last", {0, 0, 1, 0});
    EXPECT_PICTURE(frame(), [](Pixel p) { return ramp(p) + vec4(0, 0, 2, 0); });
    EXPECT_PICTURE(renderer->read(first.texture()), ramp, 1e-3F);
    EXPECT_EQ(first.texture().format, Format::Rgba32F);

    renderer->removeTarget(middle);
    EXPECT_PICTURE(frame(), {0, 0, 1, 0});
    EXPECT_REFUSED(renderer->addTarget({.name = "first", .size = size}), "first");
}

TEST_P(Views, OneThatSeesItselfGetsTheLastFrame) {
    RenderTarget& mirror = renderer->addTarget({.name = "mirror", .size = {4, 4}});
    show(mirror.addView({.inputs = {"mirror"}}), host, "mirror", {1, 0, 0, 0});
    view->settings().inputs = {"mirror"};
    show(*view, host, "mirror", nothing);
    for (const int right : {1, 2, 3}) EXPECT_PICTURE(frame(), {right, 0, 0, 0});
    mirror.resize({2, 2});
    EXPECT_PICTURE(frame(), {1, 0, 0, 0});
}

TEST_P(Views, TwoThatSeeEachOtherAdvanceEveryFrame) {
    RenderTarget& a = renderer->addTarget({.name = "a", .size = {2, 2}});
    RenderTarget& b = renderer->addTarget({.name = "b", .size = {2, 2}});
    show(a.addView({.inputs = {"b"}}), host, "b", {1, 0, 0, 0});
    show(b.addView({.inputs = {"a"}}), host, "a", {1, 0, 0, 0});
    for (const float frames : {1.0F, 2.0F, 3.0F}) {
        frame();
        const float inA = renderer->read(a.texture()).at(0, 0).r;
        const float inB = renderer->read(b.texture()).at(0, 0).r;
        EXPECT_EQ(std::min(inA, inB), 2 * frames - 1);
        EXPECT_EQ(std::max(inA, inB), 2 * frames);
    }
}

TEST_P(Views, ATextureTargetHasASpaceAndCanBeTheHosts) {
    const Texture mine = host.texture(size, [](Pixel) { return Host::stale; });
    RenderTarget& target = renderer->addTarget(
        {.name = "mine", .size = size, .format = Format::Rgba32F, .space = Space::Srgb, .texture = mine.id});
    addView(target, {});
    add(R"({"images": {"mine": {}}, "steps": [{"copy": "mine"}]})");
    EXPECT_PICTURE(frame(), ramp);
    renderer->removeTarget(target);
    EXPECT_PICTURE(renderer->read(mine), [](Pixel p) { return encoded(ramp(p)); });
}

TEST_P(Views, ACallbackCanRenderAnotherTargetInTheMiddleOfItsDrawing) {
    const std::string chain = save(R"({"steps": [{"shader": "shift.frag"}, {"shader": "shift.frag"}]})");
    RenderTarget& portal = renderer->addTarget({.size = size});
    portal.setAutomatic(false);
    int portalDraws = 0;
    portal.addView({.camera = Camera{.position = {9, 9, 9}}, .chain = {{.use = chain}}}, [&](RenderView& inner) {
        inner.onDraw("scene", [&](const DrawContext&) {
            ++portalDraws;
            host.paint({blue});
        });
    });
    view->onDraw("scene", [&](const DrawContext& at) {
        host.paint({.color = red, .area = leftHalf, .z = -0.5});
        portal.render();
        EXPECT_EQ(at.camera.position, glm::vec3(0, 0, 5));
        host.paint({nothing}, portal.texture());
    });
    view->chain().add(chain);
    for (int i = 0; i < 2; ++i) EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 2 ? red : blue; });
    EXPECT_EQ(portalDraws, 2);
}

TEST_P(Views, ATargetThatRendersItselfIsAnErrorAndNoHang) {
    RenderTarget& target = renderer->addTarget({.name = "loop", .size = size});
    target.addView().onDraw("scene", [&](const DrawContext&) { target.render(); });
    EXPECT_REFUSED(frame(), "its own callbacks");
}

TEST_P(Views, CanBeRemovedInAnyOrderAndDuringAFrame) {
    RenderTarget* target = &renderer->addTarget({.name = "t", .size = size});
    addView(*target, {.chain = {{.use = "simple_bloom"}}});
    RenderView* later = &addView(renderer->screen(), {.viewport = {0.5, 0, 0.5, 1}, .inputs = {"t"}}, {green});
    frame();
    view->onDraw("scene", [&](const DrawContext& at) {
        renderer->screen().removeView(*later);
        renderer->removeTarget(*target);
        renderer->screen().removeView(at.view);
    });
    frame();
    EXPECT_EQ(renderer->screen().viewCount(), 0U);
    EXPECT_PICTURE(frame(), nothing);
}

constexpr const char* layout = R"({"$schema": "x", "version": 1, "description": "A monitor beside the player",
    "targets": {"monitor": {"size": [4, 2], "format": "rgba32f", "space": "linear", "views": [{"scene": "green"}]}},
    "views": [
        {"name": "player", "viewport": [0, 0, 0.5, 1], "scene": "red", "samples": 4, "scale": 2, "quality": "high",
         "camera": {"position": [1, 2, 3], "lookAt": [4, 5, 6], "up": [0, 0, 1], "fov": 60, "near": 2, "far": 30,
                    "reversedDepth": true},
         "cameras": {"sun": {"orthoHeight": 7, "aspect": 2}},
         "chain": ["times.json", {"use": "times.json", "name": "more", "params": {"gain": 3}},
                   {"use": "times.json", "enabled": false}]},
        {"viewport": [0.5, 0, 0.5, 1], "scene": "red", "inputs": ["monitor"],
         "chain": [{"use": "shown.json", "params": {"i": "monitor"}}]},
        {"scene": "green", "blend": "add", "viewport": [0, 0, 1, 0.5]},
        {"scene": "green", "active": false}]})";

TEST_P(Views, ALayoutFileSaysAllOfIt) {
    renderer->addFile("rooms/times.json", R"({"params": {"gain": {"type": "float", "default": 2}},
        "steps": [{"shader": "../gain.frag"}]})");
    renderer->addFile("rooms/shown.json", R"({"images": {"i": {}}, "steps": [{"copy": "i"}]})");
    renderer->addFile("rooms/layout.json", layout);
    EXPECT_FALSE(renderer->loadLayout("rooms/times.json"));
    renderer->addFile("saved/copy.json",
                      layoutToJson(renderer->loadLayout("rooms/layout.json").value(), "saved/copy.json"));

    for (const char* path : {"rooms/layout.json", "saved/copy.json"}) {
        RenderTarget& screen = renderer->screen();
        while (screen.viewCount() > 0) screen.removeView(screen.view(0));
        for (RenderTarget* target : renderer->targets())
            if (target != &screen) renderer->removeTarget(*target);
        renderer->addLayout(renderer->loadLayout(path).value(), screen, [&](RenderView& added, const ViewDesc& desc) {
            added.onDraw("scene", painting({desc.scene.text.ends_with("red") ? red : green}));
        });
        EXPECT_PICTURE(frame(), [](Pixel p) { return (p.x < 4 ? red * 6.0F : green) + (p.y < 3 ? green : nothing); })
            << path;
        const ViewDesc& player = screen.view(0).settings();
        EXPECT_EQ(std::tie(player.name, player.samples, player.scale, player.quality),
                  std::tuple("player", 4, 2, "high"));
        EXPECT_TRUE(player.camera == (Camera{.position = {1, 2, 3},
                                             .lookAt = {4, 5, 6},
                                             .up = {0, 0, 1},
                                             .fovDegrees = 60,
                                             .nearPlane = 2,
                                             .farPlane = 30,
                                             .reversedDepth = true}));
        EXPECT_EQ(projectionMatrix(player.cameras.at("sun"), 1)[0].x, 1 / 7.0F);
        EXPECT_NE(screen.view(0).chain().find("more"), nullptr);
        EXPECT_EQ(renderer->plan().views.at(0).target, "monitor");
    }
}

TEST_P(Views, ALayoutWithAnErrorAddsNothing) {
    const std::size_t targets = renderer->targets().size();
    const LayoutDesc broken{.targets = {{.name = "t", .size = size, .views = {{}}}},
                            .views = {{}, {.chain = {{.use = "absent.json"}}}}};
    const auto setUp = [&](RenderView& added, const ViewDesc&) { added.onDraw("scene", painting({red})); };
    EXPECT_REFUSED(renderer->addLayout(broken, renderer->screen(), setUp), "absent.json");
    EXPECT_EQ(renderer->targets().size(), targets);
    EXPECT_PICTURE(frame(), ramp);
}

TEST_P(Views, TheFirstOfTwoThatSeeEachOtherIsDrawnLastWhoeverAsksForThem) {
    RenderTarget& outsider = renderer->addTarget({.name = "outsider", .size = {2, 2}});
    RenderTarget& a = renderer->addTarget({.name = "a", .size = {2, 2}});
    RenderTarget& b = renderer->addTarget({.name = "b", .size = {2, 2}});
    show(outsider.addView({.inputs = {"b"}}), host, "b", nothing);
    show(a.addView({.inputs = {"b"}}), host, "b", {1, 0, 0, 0});
    show(b.addView({.inputs = {"a"}}), host, "a", {1, 0, 0, 0});
    for (const float expected : {1.0F, 3.0F, 5.0F}) {
        frame();
        EXPECT_EQ(renderer->read(outsider.texture()).at(0, 0).r, expected);
    }
}

} // namespace
} // namespace lacquer::testing
