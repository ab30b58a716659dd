// Living inside someone else's program: GL state, framebuffers, files, contexts, and the cost of a frame.

#include "gl_state.hpp"
#include "rig.hpp"

#include <map>

namespace lacquer::testing {
namespace {

/// A chain that uploads, clears, blends, resolves, generates levels, writes two targets, and tests depth and stencil.
class Embedding : public Rig {
protected:
    Use& addBusyChain() {
        Image card = Image::blank({3, 3}, Format::Rgba16, Space::Srgb);
        for (int i = 0; i < 9; ++i) card.set(i % 3, i / 3, {0, 0, 0.2, 0});
        renderer->addFile("card.png", encodeImage(card, "card.png"));
        shader("two.frag", "color = texture(source, uv) * gain; other = texture(card, uv);",
               "layout(location = 1) out vec4 other; uniform sampler2D card; uniform float gain;");
        return add(R"j({"params": {"gain": {"type": "float", "default": 2}},
            "images": {"card": {"file": "card.png", "space": "data"}},
            "targets": {"many": {"samples": 4}, "z": {"samples": 4, "format": "depth24_stencil8"},
                "mips": {"levels": 2, "format": "rgba8"}, "a": {}, "b": {}, "last": {"history": true}},
            "steps": [
                {"callback": "scene", "target": "many", "depth": "z", "rect": [0, 0, 0.5, 1], "stencil": {"pass": "increment"}},
                {"shader": "fill.frag", "uniforms": {"value": [0, 1, 0, 0.25]}, "target": "many", "depth": "z",
                 "stencil": {"test": "equal", "reference": 0}},
                {"name": "split", "shader": "two.frag", "inputs": {"card": "card"}, "target": ["a", "b"]},
                {"copy": "b", "target": "mips"}, {"mipmaps": "mips"},
                {"shader": "gain.frag", "inputs": {"source": "last"}, "uniforms": {"gain": "0 * sin(time)"}, "target": "last"},
                {"shader": "shift.frag", "target": "b"},
                {"shader": "sum.frag", "inputs": {"a": "b", "b": "mips[1]"}},
                {"copy": "a", "blend": "add"},
                {"shader": "sum.frag", "inputs": {"a": "output", "b": "scene.depth"}, "if": "time >= 0"}]})j");
    }

    static vec4 busy(Pixel p) {
        return 2.0F * (p.x < 4 ? vec4(p.u * 2, p.v, 0.25, 1) : vec4(0, 1, 0, 0.25)) + vec4(0.5, 0, 0.2, 1);
    }
};

RUN_IN_EVERY_MODE(Embedding);

TEST_P(Embedding, AnyIncomingStateIsToleratedAndRestored) {
    host.paint({});
    scrambleGlState();
    const GlState scrambled = readGlState();
    const auto expectUntouched = [&](const char* call) { EXPECT_EQ(difference(scrambled, readGlState()), "") << call; };
    restart();
    expectUntouched("the constructor");
    Use& use = addBusyChain().expose("a");
    expectUntouched("add");
    view->prepare();
    expectUntouched("prepare");
    for (int i = 0; i < 2; ++i) renderer->renderFrame({.size = size});
    expectUntouched("renderFrame");
    EXPECT_EQ(renderer->read(use.texture("a")).at(7, 5), vec4(0, 2, 0, 0.5));
    expectUntouched("read");
    EXPECT_PICTURE(renderer->read(*renderer->upload(pictureOf({5, 3}, ramp))), ramp, 0);
    expectUntouched("upload");
    shader("gain.frag", "color = gain * texture(source, uv);", "uniform float gain;");
    renderer->reload();
    renderer->screen().render();
    expectUntouched("reload and render");
    renderer.reset();
    expectUntouched("the destructor");
    calmGlState();
    EXPECT_PICTURE(host.read(), busy);
}

TEST_P(Embedding, CallbacksAndListenersMayChangeAnyState) {
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint(rampQuad);
        scrambleGlState();
    });
    view->beforeView([](RenderView&) { scrambleGlState(); });
    addBusyChain().beforeStep("split", [](StepEvent&) { scrambleGlState(); });
    renderer->renderFrame({.size = size});
    calmGlState();
    EXPECT_PICTURE(host.read(), busy);
}

TEST_P(Embedding, StateComesBackWhenACallbackThrows) {
    struct Boom {};
    bool fail = true;
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint(rampQuad);
        if (fail) throw Boom{};
    });
    addBusyChain();
    scrambleGlState();
    const GlState scrambled = readGlState();
    EXPECT_THROW(renderer->renderFrame({.size = size}), Boom);
    EXPECT_EQ(difference(scrambled, readGlState()), "");
    fail = false;
    calmGlState();
    EXPECT_PICTURE(frame(), busy);
}

TEST_P(Embedding, ACallbackMayDeleteWhatTheHostHadBound) {
    addBusyChain();
    frame(); // A driver may give the deleted names to any objects that a later frame makes.
    GLuint sampler = 0;
    GLuint buffer = 0;
    glGenSamplers(1, &sampler);
    glGenBuffers(1, &buffer);
    glBindSampler(0, sampler);
    for (const GLenum kind : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) glBindBuffer(kind, buffer);
    view->onDraw("scene", [&](const DrawContext&) {
        host.paint(rampQuad);
        glDeleteSamplers(1, &sampler);
        glDeleteBuffers(1, &buffer);
    });
    EXPECT_PICTURE(frame(), busy);
    const GlState state = readGlState();
    for (const char* binding :
         {"GL_SAMPLER_BINDING#0", "GL_PIXEL_PACK_BUFFER_BINDING", "GL_PIXEL_UNPACK_BUFFER_BINDING"})
        EXPECT_EQ(state.at(binding)[0], 0) << binding;
}

TEST_P(Embedding, RestoringCanBeSkipped) {
    renderer->settings().restoreState = false;
    addBusyChain();
    for (int i = 0; i < 2; ++i) {
        scrambleGlState();
        const GlState scrambled = readGlState();
        renderer->renderFrame({.size = size});
        EXPECT_NE(difference(scrambled, readGlState()), "");
        calmGlState();
        EXPECT_PICTURE(host.read(), busy);
    }
}

TEST_P(Embedding, AnyHostFramebufferGetsTheSameNumbers) {
    renderer->setScreen({.framebuffer = host.framebuffer()});
    view->viewport().width = 0.5;
    const auto right = [](Pixel p) { return p.x < 4 ? encoded({p.u * 2, p.v, 0.25, 1}) : nothing; };
    for (const char* steps : {R"({"shader": "copy.frag"})", R"({"callback": "scene"})"})
        for (const GLenum format : {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGB10_A2, GL_RGBA16F})
            for (const int samples : {0, 4}) {
                host.allocate(size, format, samples);
                EXPECT_PICTURE(run(with(R"({"steps": [$1]})", {steps})), right, 3e-3F) << format << " x" << samples;
            }
}

TEST_P(Embedding, TheDefaultScreenIsFramebufferZeroInSrgb) {
    renderer->setScreen({});
    renderer->renderFrame({.size = screenSize});
    Image picture = Image::blank(screenSize, Format::Rgba8, Space::Srgb);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(0, 0, screenSize.width, screenSize.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
    EXPECT_PICTURE(picture, [](Pixel p) { return encoded(ramp(p)); }, 3e-3F);
}

TEST_P(Embedding, WhatTheHostDrewCanStay) {
    renderer->setScreen({.framebuffer = host.framebuffer(), .space = Space::Linear, .clear = false});
    view->viewport().width = 0.5;
    view->onDraw("scene", painting({.color = green, .area = leftHalf}));
    EXPECT_PICTURE(frame(), [](Pixel p) { return p.x < 2 ? green : p.x < 4 ? nothing : Host::stale; });
}

TEST_P(Embedding, ASteadyFrameCreatesAndAllocatesNothing) {
    Use& use = addBusyChain().expose("a").beforeStep("split", [](StepEvent& step) { step.set("gain", 2); });
    RenderTarget& mirror = renderer->addTarget({.name = "a_mirror_with_a_long_name", .size = {16, 16}});
    addView(mirror, {.inputs = {"a_mirror_with_a_long_name"}, .chain = {{.use = "simple_bloom"}}});
    renderer->settings().timing = true;
    const auto play = [&](int from, int to) {
        for (int i = from; i < to; ++i) {
            use.set("gain", i);
            view->camera().position.x += 1;
            renderer->renderFrame({.size = size, .timeSeconds = i / 60.0});
        }
    };
    play(0, 12);
    const auto before = std::pair(glCalls().objectsCreated, allocations());
    const std::size_t counted = renderer->stats().objectsCreated;
    play(12, 200);
    EXPECT_EQ(std::pair(glCalls().objectsCreated, allocations()), before);
    EXPECT_EQ(renderer->stats().objectsCreated, counted);
    EXPECT_PICTURE(host.read(), busy);
}

TEST_P(Embedding, PassesAndObjectsCarryDebugLabelsWhereTheDeviceHasThem) {
    view->settings().name = "player";
    addBusyChain();
    EXPECT_PICTURE(frame(), busy);
    if (context::isEs() ? !GLAD_GL_ES_VERSION_3_2 : !GLAD_GL_KHR_debug) {
        EXPECT_TRUE(glCalls().debugGroups.empty()) << "labels need KHR_debug, or OpenGL ES 3.2";
        return;
    }
    std::string groups;
    for (const std::string& group : glCalls().debugGroups) groups += group + "\n";
    EXPECT_TRUE(mentions(groups, {"player", "fx1.split", "fx1.shift"}));
    std::map<GLenum, std::string> labels;
    for (const auto& [kind, name] : glCalls().liveObjects) {
        if (kind != GL_TEXTURE && kind != GL_FRAMEBUFFER && kind != GL_PROGRAM) continue;
        std::array<char, 256> label{};
        glGetObjectLabel(kind, name, label.size(), nullptr, label.data());
        EXPECT_NE(label[0], 0) << "an object of kind 0x" << std::hex << kind << " has no label";
        labels[kind] += label.data();
    }
    EXPECT_TRUE(mentions(labels[GL_TEXTURE], {"last"}));
    EXPECT_TRUE(mentions(labels[GL_PROGRAM], {"shift"}));
}

TEST_P(Embedding, TheMemoryLimitIsAnErrorThatPasses) {
    renderer->settings().memoryLimit = 1 << 20;
    Use& use = add(R"({"params": {"side": {"type": "int", "default": 4}}, "targets": {"t": {"size": ["side", "side"]}},
        "steps": [{"shader": "uv.frag", "target": "t"}, {"shader": "size.frag"}]})");
    for (const auto& [side, word] : {std::pair{1024, "limit"}, {16385, "16384"}}) {
        EXPECT_REFUSED((use.set("side", side), frame()), word);
        EXPECT_LE(renderer->stats().textureBytes, std::size_t{1} << 20);
        use.set("side", 16);
        EXPECT_PICTURE(frame(), {16, 16, 0, 1});
    }
}

TEST_P(Embedding, FilesCanComeFromTheHostsOwnFileSystem) {
    struct Archive : FileSystem {
        std::string green = "1.0";
        std::optional<std::string> read(const std::string& path, std::size_t /*limit*/) override {
            if (path == "pak/fx.json") return R"({"steps": [{"shader": "../lib/green.frag"}]})";
            if (path != "lib/green.frag") return std::nullopt;
            return "#version 330 core\nout vec4 c; void main() { c = vec4(0, " + green + ", 0, 1); }";
        }
        std::uint64_t stamp(const std::string& path) override { return path.ends_with(".frag") ? green.size() : 0; }
    };
    const auto archive = std::make_shared<Archive>();
    restart({.files = archive});
    view->chain().add("pak/fx.json");
    EXPECT_PICTURE(frame(), green);
    archive->green = "0.25";
    renderer->reload();
    EXPECT_PICTURE(frame(), {0, 0.25, 0, 1});
    EXPECT_REFUSED(view->chain().add("compositors/cross_blur.json.absent"), "absent");
    view->chain().add("simple_bloom");
}

TEST_P(Embedding, NothingIsPrinted) {
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    shader("bad.frag", "color = ;");
    EXPECT_REFUSED(view->chain().add("bad.frag"), "bad.frag");
    EXPECT_REFUSED(add(R"({"steps": [{"shader": "copy.frag", "if": "1 +"}]})"), "fx1.json");
    renderer->addFile("bad.png", "\x89PNG\r\n\x1a\n damaged");
    EXPECT_REFUSED((add(R"({"images": {"i": "bad.png"}, "steps": [{"copy": "i"}]})"), frame()), "bad.png");
    view->chain().assign({});
    addBusyChain();
    frame();
    EXPECT_EQ(::testing::internal::GetCapturedStderr() + ::testing::internal::GetCapturedStdout(), "");
}

TEST_P(Embedding, ARendererCanBeMoved) {
    addBusyChain();
    Renderer moved = std::move(*renderer);
    moved.renderFrame({.size = size});
    EXPECT_PICTURE(host.read(), busy);
    EXPECT_TRUE(mentions(moved.deviceName(), {reinterpret_cast<const char*>(glGetString(GL_RENDERER))}));
}

TEST_P(Embedding, AnUploadedTextureCanOutliveItsRenderer) {
    const OwnedTexture texture = renderer->upload(pictureOf(size, ramp));
    restart();
    EXPECT_PICTURE(renderer->read(*texture), ramp, 0);
}

TEST_P(Embedding, AnAbandonedContextIsLeftAlone) {
    addBusyChain();
    frame();
    const std::size_t alive = glCalls().liveObjects.size();
    renderer->abandonContext();
    renderer.reset();
    EXPECT_EQ(std::exchange(glCalls().liveObjects, {}).size(), alive);
}

TEST_P(Embedding, SeveralWindowsShareATexture) {
    RenderTarget& shared = renderer->addTarget({.size = size});
    addView(shared, {});
    view->onDraw("scene", painting({red}));
    EXPECT_PICTURE(frame(), red);
    glFinish();
    {
        const context::Headless secondWindow({.share = &context});
        Host secondHost;
        secondHost.allocate(size);
        Renderer second{loader(), {.settings = renderer->settings()}};
        second.setScreen({.framebuffer = secondHost.framebuffer()});
        second.setTexture("feed", shared.texture());
        second.addFile("feed.json", R"({"images": {"feed": {}}, "steps": [{"copy": "feed"}]})");
        second.screen().addView().chain().add("feed.json");
        second.renderFrame({.size = size});
        EXPECT_PICTURE(secondHost.read(), [](Pixel p) { return encoded(ramp(p)); });

        context.makeCurrent();
        shared.view(0).onDraw("scene", painting({green}));
        EXPECT_PICTURE(frame(), red);
        glFinish();
        secondWindow.makeCurrent();
        second.renderFrame({.size = size});
        EXPECT_PICTURE(secondHost.read(), green);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    }
    context.makeCurrent();
    EXPECT_PICTURE(frame(), red);
}

} // namespace
} // namespace lacquer::testing
