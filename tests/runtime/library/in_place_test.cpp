// A host applies a chain to the very texture that its screen draws into.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

class InPlace : public Rig {
protected:
    InPlace() {
        resize({64, 2});
        shader("mirror.frag", "color = textureLod(source, 1.0 - uv, 0.0);");
        glGenTextures(1, &scene.id);
        glGenFramebuffers(1, &framebuffer_);
    }

    ~InPlace() override {
        glDeleteFramebuffers(1, &framebuffer_);
        glDeleteTextures(1, &scene.id);
    }

    /// Makes the screen draw into a texture that holds the ramp.
    void attach(int levels, GLenum attachment) {
        scene = {.id = scene.id, .size = size, .format = Format::Rgba16F, .levels = levels};
        glBindTexture(GL_TEXTURE_2D, scene.id);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, size.width, size.height, 0, GL_RGBA, GL_FLOAT, nullptr);
        if (levels > 1) glGenerateMipmap(GL_TEXTURE_2D);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, scene.id, 0);
        glDrawBuffers(1, &attachment);
        glReadBuffer(attachment);
        glViewport(0, 0, size.width, size.height);
        host.paint(rampQuad);
        renderer->setScreen({.framebuffer = framebuffer_, .space = Space::Linear});
    }

    void expectMirrored(RenderView& applying) {
        applying.chain().add("mirror.frag");
        applying.apply({.color = scene}, {.size = size});
        EXPECT_PICTURE(renderer->read(scene), [](Pixel p) { return ramp({0, 0, 1 - p.u, 1 - p.v}); });
    }

    Texture scene;

private:
    GLuint framebuffer_ = 0;
};
RUN_IN_EVERY_MODE(InPlace);

TEST_P(InPlace, TheTextureMayHaveMipmaps) {
    attach(7, GL_COLOR_ATTACHMENT0);
    expectMirrored(*view);
}

TEST_P(InPlace, TheTextureMayBeAnyAttachment) {
    attach(1, context::isEs() ? GL_COLOR_ATTACHMENT0
                              : GL_COLOR_ATTACHMENT1); // On ES, the first draw buffer has no choice.
    expectMirrored(*view);
}

TEST_P(InPlace, ALaterViewWithAListenerReadsItAsItWas) {
    attach(1, GL_COLOR_ATTACHMENT0);
    view->onDraw("scene", painting({green}));
    RenderView& later = renderer->screen().addView();
    later.beforeView([](RenderView&) {});
    expectMirrored(later);
}

} // namespace
} // namespace lacquer::testing
