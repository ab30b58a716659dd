#pragma once

#include "context/headless.hpp"

#include <glad/gl.h>
#include <gtest/gtest.h>

namespace lacquer::testing {

/// Gives each test a new, current GL context. The test fails if there is no GL, and on any GL error.
/// Link lacquer_context. A derived fixture can hold `Renderer renderer{loader()};`.
class GlTest : public ::testing::Test {
public:
    /// Of framebuffer 0.
    static constexpr Extent screenSize{256, 256};
    [[nodiscard]] static Loader loader() { return context::Headless::loader(); }

protected:
    GlTest() {
        if (!GLAD_GL_KHR_debug) return;
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        (context::isEs() ? glDebugMessageCallbackKHR : glDebugMessageCallback)(hear, nullptr);
    }

    // Here and not in TearDown, so that it covers the destructors of a derived fixture's members.
    ~GlTest() override {
        context.makeCurrent();
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    }

    context::Headless context{{.debug = true, .screen = screenSize}};

private:
    static void GLAD_API_PTR hear(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                                  const GLchar* message, const void* /*user*/) {
        // A shader that the driver refuses reaches the test as an Error.
        if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return;
        if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) ADD_FAILURE() << "GL: " << message;
    }
};

} // namespace lacquer::testing
