#pragma once

#include "support/gl.hpp"
#include "support/scratch.hpp"

#include <lacquer/lacquer.hpp>
#include <lacquer/pack.hpp>
#include <lacquer/particles.hpp>

#include <iostream>

namespace lacquer::testing {

/// What the manual's C++ takes as given. Each listing runs in an empty folder; then a frame is drawn, which must work.
class Listing : public GlTest {
protected:
    struct World {
        static void draw(const CameraState& /*camera*/, const DrawArguments& /*args*/ = {}) {
            glClearBufferfv(GL_COLOR, 0, std::array{1.0F, 0.5F, 0.25F, 1.0F}.data());
        }
        static void drawNormals(const CameraState& camera) { draw(camera); }
        static void drawHud(Rect viewport) { EXPECT_GT(viewport.width, 0); }
        static void drawMonitor(const CameraState& /*camera*/, unsigned texture) { EXPECT_TRUE(glIsTexture(texture)); }
    };

    Listing() {
        std::filesystem::current_path(pathFromUtf8(folder_.path()));
        writeFile("split.json", R"({"views": [{"viewport": [0, 0, 0.5, 1]}, {"viewport": [0.5, 0, 0.5, 1]}]})");
        context.makeCurrent();
        view.onDraw("scene", [](const DrawContext& at) { World::draw(at.camera); });
    }
    ~Listing() override { std::filesystem::current_path(home_); }

    void TearDown() override {
        context.makeCurrent();
        renderer.renderFrame({.size = size, .timeSeconds = now});
    }

    // GLFW's part is played by two contexts that share their objects.
    static void glfwMakeContextCurrent(const context::Headless* window) { window->makeCurrent(); }
    const Loader glfwGetProcAddress = loader();
    const context::Headless* firstWindow = &context;
    const context::Headless* secondWindow = &second_;

    const World world{};
    const Extent size{64, 36};
    const double now = 1;
    const glm::mat4 myView = viewMatrix({});
    const glm::mat4 myProjection = projectionMatrix({}, 1);
    const unsigned myFramebuffer = 0;
    const unsigned lightBuffer = 0;
    const unsigned colorTexture = texture(GL_RGBA16F, GL_RGBA, GL_FLOAT);
    const unsigned depthTexture = texture(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
    const unsigned videoTexture = texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    particles::Library library;
    particles::System effects{loader()};
    Renderer renderer{loader()};
    RenderView& view = renderer.screen().addView();

private:
    [[nodiscard]] unsigned texture(GLint format, GLenum channels, GLenum type) const {
        GLuint id = 0;
        glGenTextures(1, &id);
        glBindTexture(GL_TEXTURE_2D, id);
        glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0, channels, type, nullptr);
        return id;
    }

    const context::Headless second_{{.screen = size, .share = &context}};
    const Scratch folder_;
    const std::filesystem::path home_ = std::filesystem::current_path();
};

} // namespace lacquer::testing
