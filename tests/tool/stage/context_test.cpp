#include "support/gl.hpp"

#include <gtest/gtest-spi.h>

namespace lacquer {
namespace {

using Context = testing::GlTest;

std::array<unsigned char, 4> corner() {
    std::array<unsigned char, 4> pixel{};
    glReadPixels(Context::screenSize.width - 1, Context::screenSize.height - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixel.data());
    return pixel;
}

TEST_F(Context, KeepsItsScreenWhileAnotherComesAndGoes) {
    glClearColor(1, 0, 0.2F, 0.4F);
    glClear(GL_COLOR_BUFFER_BIT);
    {
        const context::Headless other({.screen = screenSize});
        glClear(GL_COLOR_BUFFER_BIT);
        EXPECT_EQ(corner(), (std::array<unsigned char, 4>{}));
    }
    context.makeCurrent();
    EXPECT_EQ(corner(), (std::array<unsigned char, 4>{255, 0, 51, 102}));
}

TEST_F(Context, SharesObjectsOnlyWhenAsked) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    const context::Headless apart;
    EXPECT_FALSE(glIsTexture(texture));
    const context::Headless sharing({.share = &context});
    EXPECT_TRUE(glIsTexture(texture));
}

TEST_F(Context, IsOfTheKindThatWasAskedFor) {
    const std::string wanted = context::environment("LACQUER_GL");
    EXPECT_EQ(context::isEs(), wanted == "es");
    const std::string version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    if (wanted.empty() || version.find("Mesa") == std::string::npos) return;
    EXPECT_TRUE(version.starts_with(wanted == "es" ? "OpenGL ES 3.0" : wanted)) << version;
    EXPECT_FALSE(GLAD_GL_ARB_clip_control);
    EXPECT_EQ(GLAD_GL_ARB_texture_storage != 0, wanted == "4.1");
}

TEST_F(Context, AnErrorFailsTheTest) {
    if (GLAD_GL_KHR_debug) {
        EXPECT_NONFATAL_FAILURE(glEnable(GL_RGBA), "GL: ");
    } else {
        glEnable(GL_RGBA);
    }
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
}

} // namespace
} // namespace lacquer
