// Drivers and loaders that are stricter, poorer or stranger than the one at hand, imitated by replacing its functions.

#include "gl_state.hpp"
#include "rig.hpp"

#include <algorithm>
#include <bit>
#include <map>

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace lacquer::testing {
namespace {

/// A function to give the renderer instead of the driver's. It can call the driver through <glad/gl.h>.
struct Replacement {
    template <class Function>
    Replacement(std::string_view of, Function* function)
        : name(of), address(reinterpret_cast<Loader::Address>(function)) {}

    std::string_view name;
    Loader::Address address;
};

class Drivers : public Rig {
protected:
    void imitate(const std::vector<Replacement>& replacements, const RendererDesc& desc = {}) {
        restart(desc, [replacements, real = spyOn(loader())](const char* name) {
            const auto found = std::ranges::find(replacements, std::string_view(name), &Replacement::name);
            return found == replacements.end() ? real.load(name) : found->address;
        });
    }

    /// The driver's function of this name, with the first of these suffixes whose extension it lists.
    template <class Pointer>
    static Pointer fromExtension(const std::string& name, const std::map<std::string, std::string>& suffixes) {
        for (const auto& [extension, suffix] : suffixes)
            if (listsExtension(extension)) return reinterpret_cast<Pointer>(loader().load((name + suffix).c_str()));
        return nullptr;
    }
};

RUN_IN_EVERY_MODE(Drivers);

TEST_P(Drivers, EveryViewportAndScissorComesBack) {
    const std::map<std::string, std::string> arrays{{"GL_ARB_viewport_array", ""}, {"GL_OES_viewport_array", "OES"}};
    const auto setViewport = fromExtension<PFNGLVIEWPORTINDEXEDFPROC>("glViewportIndexedf", arrays);
    if (!setViewport) GTEST_SKIP() << "this context has one viewport";
    const auto setScissor = fromExtension<PFNGLSCISSORINDEXEDPROC>("glScissorIndexed", arrays);
    const auto enable = fromExtension<PFNGLENABLEIPROC>("glEnablei", arrays);
    const auto isEnabled = fromExtension<PFNGLISENABLEDIPROC>("glIsEnabledi", arrays);
    const auto get = fromExtension<PFNGLGETFLOATI_VPROC>("glGetFloati_v", arrays);
    const auto read = [&] {
        GlState state;
        for (GLuint index = 0; index < 16; ++index) {
            const std::string number = std::to_string(index);
            get(GL_VIEWPORT, index, state["viewport" + number].data());
            get(GL_SCISSOR_BOX, index, state["scissor" + number].data());
            get(GL_DEPTH_RANGE, index, state["range" + number].data());
            state["test" + number][0] = isEnabled(GL_SCISSOR_TEST, index);
        }
        return state;
    };
    for (GLuint index = 0; index < 16; ++index) {
        const auto number = static_cast<float>(index);
        setViewport(index, number + 0.5F, 1, 2.25F, 3);
        setScissor(index, 1, 2, 3, static_cast<GLsizei>(index));
        if (index % 3 == 1) enable(GL_SCISSOR_TEST, index);
        if (context::isEs())
            fromExtension<void(GLAD_API_PTR*)(GLuint, float, float)>("glDepthRangeIndexedf", arrays)(index, number / 16,
                                                                                                     1);
        else
            fromExtension<PFNGLDEPTHRANGEINDEXEDPROC>("glDepthRangeIndexed", arrays)(index, number / 16, 1);
    }
    const GlState before = read();
    view->chain().add("copy.frag");
    EXPECT_PICTURE(frame(), ramp);
    EXPECT_EQ(difference(before, read()), "");
}

TEST_P(Drivers, EachDrawBuffersBlendFunctionComesBack) {
    const auto setFunction = fromExtension<PFNGLBLENDFUNCIPROC>(
        "glBlendFunci", {{"GL_ARB_draw_buffers_blend", "ARB"}, {"GL_OES_draw_buffers_indexed", "OES"}});
    if (!setFunction) GTEST_SKIP() << "this context has one blend function";
    setFunction(1, GL_DST_COLOR, GL_ONE);
    EXPECT_PICTURE(frame(), ramp);
    GLint source = 0;
    glGetIntegeri_v(GL_BLEND_SRC_RGB, 1, &source);
    EXPECT_EQ(source, GL_DST_COLOR);
}

TEST_P(Drivers, AnErrorThatTheHostHasNotReadIsLeftForIt) {
    if (GLAD_GL_KHR_debug) glDisable(GL_DEBUG_OUTPUT);
    glEnable(GL_RGBA);
    restart();
    EXPECT_PICTURE(
        run(R"({"targets": {"t": {"samples": 4}}, "steps": [{"copy": "input", "target": "t"}, {"copy": "t"}]})"), ramp);
    EXPECT_PICTURE(renderer->read(*renderer->upload(pictureOf({5, 3}, ramp))), ramp, 0);
    renderer.reset();
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
}

template <class... Arguments>
void GLAD_API_PTR doNothing(Arguments... /*arguments*/) {}

TEST_P(Drivers, ATextureThatGetsNoMemoryIsReported) {
    imitate({{"glTexStorage2D", &doNothing<GLenum, GLsizei, GLenum, GLsizei, GLsizei>},
             {"glTexImage2D", &doNothing<GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void*>}});
    EXPECT_REFUSED(renderer->upload(pictureOf({5, 3}, ramp)), "no memory", "5x3");
}

// As OpenGL 3.3 has it, in section 4.4.4: the read buffer of any framebuffer in use must have an attachment.
void GLAD_API_PTR strictBlit(GLint left, GLint bottom, GLint right, GLint top, GLint toLeft, GLint toBottom,
                             GLint toRight, GLint toTop, GLbitfield mask, GLenum filter) {
    GLint from = 0;
    GLint into = 0;
    GLint buffer = GL_NONE;
    GLint attached = GL_NONE;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &from);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &into);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(into));
    glGetIntegerv(GL_READ_BUFFER, &buffer);
    if (buffer != GL_NONE)
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, static_cast<GLenum>(buffer),
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(from));
    if (buffer == GL_NONE || attached != GL_NONE)
        glBlitFramebuffer(left, bottom, right, top, toLeft, toBottom, toRight, toTop, mask, filter);
}

TEST_P(Drivers, LayersOfDepthAreGatheredWhereAReadBufferMustBeAttached) {
    imitate({{"glBlitFramebuffer", &strictBlit}});
    shader("layers.frag", "color = vec4(texture(d, vec3(uv, 0)).r, texture(d, vec3(uv, 1)).r, 0, 1);",
           "uniform sampler2DArray d;");
    EXPECT_PICTURE(run(R"({"targets": {"d": {"format": "depth24", "layers": 2}}, "steps": [
        {"target": [], "depth": {"target": "d[0]", "clear": 0.25}},
        {"target": [], "depth": {"target": "d[1]", "clear": 0.75}},
        {"shader": "layers.frag", "inputs": {"d": "d"}}]})"),
                   vec4(0.25, 0.75, 0, 1));
}

#ifdef __linux__
TEST_P(Drivers, ALoaderMayLackWhatTheGlLibraryExports) {
    // As a program on Windows is linked with opengl32.dll.
    const std::unique_ptr<void, int (*)(void*)> library(
        dlopen(context::isEs() ? "libGLESv2.so.2" : "libGL.so.1", RTLD_NOW | RTLD_GLOBAL), dlclose);
    ASSERT_TRUE(library) << dlerror();
    for (const std::intptr_t failure : {0, 1, 2, 3, -1}) {
        std::vector<Replacement> oldest;
        for (const char* name : {"glGetString", "glGetIntegerv", "glEnable", "glBindTexture", "glDrawArrays"})
            oldest.emplace_back(name, std::bit_cast<Loader::Address>(failure));
        imitate(oldest);
        view->chain().add("copy.frag");
        EXPECT_PICTURE(frame(), ramp) << failure;
    }
    renderer.reset();
}
#endif

} // namespace
} // namespace lacquer::testing
