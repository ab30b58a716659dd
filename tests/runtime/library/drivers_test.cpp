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

// llvmpipe has only 4 samples, and gives them to a texture that asks for 2 or 3. The edge halves a column of pixels
// whatever the count, so any resolve that leaves samples out is wrong on one of the two sides.
TEST_P(Drivers, EverySampleThatATextureGotIsResolved) {
    if (!multisamples()) GTEST_SKIP() << "this context does not multisample";
    resize({8, 8});
    for (const int samples : {2, 3}) {
        for (const vec4 area : {vec4(-1, -1, -0.125, 1), vec4(-1, -1, 1, -0.125)}) {
            const auto covered = [&](Pixel p) {
                const int across = area.z < 0 ? p.x : p.y;
                return vec4(across < 3 ? 1.0F : across == 3 ? 0.5F : 0.0F);
            };
            view->onDraw("scene", painting({.area = area}));
            view->settings().samples = 1;
            EXPECT_PICTURE(run(with(R"({"targets": {"t": {"samples": $1}},
                "steps": [{"callback": "scene", "target": "t"}, {"copy": "t"}]})",
                                    {std::to_string(samples)})),
                           covered);
            view->chain().assign({});
            view->settings().samples = samples;
            EXPECT_PICTURE(frame(), covered) << "the view's scene";
        }
    }
}

TEST_P(Drivers, AHostsTextureMayHaveGotMoreSamplesThanItAskedFor) {
    if (context::isEs()) GTEST_SKIP() << "it makes the texture as desktop OpenGL does";
    resize({8, 8});
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 2, GL_RGBA16F, 8, 8, GL_TRUE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    glViewport(0, 0, 8, 8);
    glClear(GL_COLOR_BUFFER_BIT);
    host.paint({.area = {-1, -1, 1, -0.125}});
    const Texture scene{.id = texture, .size = size, .format = Format::Rgba16F, .space = Space::Linear, .samples = 2};
    EXPECT_EQ(renderer->read(scene).at(0, 3).r, 0.5F);
    view->setScene({.color = scene});
    EXPECT_EQ(frame().at(0, 3).r, 0.5F);
    renderer->setTexture("mine", scene);
    EXPECT_EQ(run(R"({"images": {"mine": {}}, "steps": [{"copy": "mine"}]})").at(0, 3).r, 0.5F);
}

void GLAD_API_PTR poorFormats(GLenum target, GLenum format, GLenum what, GLsizei count, GLint* answers) {
    if (format == GL_RGB32F && what == GL_FRAMEBUFFER_RENDERABLE)
        *answers = GL_NONE;
    else if (format != GL_RGBA32F || what != GL_SAMPLES)
        glGetInternalformativ(target, format, what, count, answers);
}

TEST_P(Drivers, EachFormatIsHeldToWhatItAllows) {
    if (!GLAD_GL_VERSION_4_3) GTEST_SKIP() << "this context cannot be asked";
    imitate({{"glGetInternalformativ", &poorFormats}});
    view->onDraw("scene", painting(edgeQuad));
    const std::string drawn =
        R"({"targets": {"t": {"samples": 4, "format": "$1"}, "z": {"samples": 4, "format": "depth24"}},
        "steps": [{"callback": "scene", "target": "t", "depth": "z"}, {"copy": "t"}]})";
    EXPECT_EQ(run(with(drawn, {"rgba16f"})).at(3, 0).r, 0.5F);
    EXPECT_EQ(run(with(drawn, {"rgba32f"})).at(3, 0).r, 0) << "the depth goes down to one sample with the colour";
    EXPECT_REFUSED(run(with(drawn, {"rgb32f"})), "rgb32f");
}

const GLubyte* GLAD_API_PTR withoutFloatBlend(GLenum name, GLuint index) {
    const GLubyte* text = glGetStringi(name, index);
    const bool hidden = std::string_view(reinterpret_cast<const char*>(text)) == "GL_EXT_float_blend";
    return hidden ? reinterpret_cast<const GLubyte*>("GL_hidden") : text;
}

// As OpenGL ES does without EXT_float_blend.
void GLAD_API_PTR drawUnlessBlendingFloats(GLenum mode, GLint first, GLsizei count) {
    GLint bits = 0;
    if (glIsEnabled(GL_BLEND))
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, &bits);
    if (bits != 32) glDrawArrays(mode, first, count);
}

TEST_P(Drivers, OpenGlEsMayNotBlendIntoFullFloats) {
    if (!context::isEs()) GTEST_SKIP() << "desktop OpenGL always can";
    imitate({{"glGetStringi", &withoutFloatBlend}, {"glDrawArrays", &drawUnlessBlendingFloats}});
    const std::string sum = R"({"targets": {"t": {"format": "$1"}}, "steps": [{"copy": "input", "target": "t"},
        {"shader": "fill.frag", "uniforms": {"value": [1, 2, 3, 0]}, "target": "t", "blend": "add" $2}, {"copy": "t"}]})";
    const auto added = [](Pixel p) { return ramp(p) + vec4(1, 2, 3, 0); };
    EXPECT_PICTURE(run(with(sum, {"rgba16f", R"(, "rect": [0, 0, 1, 1])"})), added);
    EXPECT_REFUSED(run(with(sum, {"rgba32f", R"(, "rect": [0, 0, 0.5, 1])"})), "blend", "32-bit", "EXT_float_blend");
    if (optimised()) {
        EXPECT_PICTURE(run(with(sum, {"rgba32f", ""})), added) << "in the shader";
    }
}

/// OpenGL 4.6, section 7.13.2: only a barrier keeps a dispatch's stores from overtaking an earlier draw's fetches.
struct BarrierWatch {
    static inline bool drewSinceBarrier = false;
    static inline int dispatches = 0;

    static void GLAD_API_PTR draw(GLenum mode, GLint first, GLsizei count) {
        drewSinceBarrier = true;
        glDrawArrays(mode, first, count);
    }
    static void GLAD_API_PTR barrier(GLbitfield bits) {
        if ((bits & GL_SHADER_IMAGE_ACCESS_BARRIER_BIT) != 0) drewSinceBarrier = false;
        glMemoryBarrier(bits);
    }
    static void GLAD_API_PTR dispatch(GLuint x, GLuint y, GLuint z) {
        EXPECT_FALSE(drewSinceBarrier);
        ++dispatches;
        glDispatchCompute(x, y, z);
    }
};

TEST_P(Drivers, ADispatchWaitsForTheDrawsBeforeIt) {
    if (!GLAD_GL_VERSION_4_3 || GetParam() != Mode::Compute) GTEST_SKIP() << "nothing is dispatched";
    BarrierWatch::dispatches = 0;
    imitate({{"glDrawArrays", &BarrierWatch::draw},
             {"glMemoryBarrier", &BarrierWatch::barrier},
             {"glDispatchCompute", &BarrierWatch::dispatch}});
    // The last pass of each frame draws from the texture that the first of the next overwrites.
    view->chain().add("shift.frag");
    view->chain().add("shift.frag");
    for (int frames = 0; frames < 2; ++frames)
        EXPECT_PICTURE(frame(), [&](Pixel p) { return ramp(pixelAt(std::min(p.x + 2, 7), p.y, size)); });
    EXPECT_GE(BarrierWatch::dispatches, 2);
}

void GLAD_API_PTR timestampsHaveNoBits(GLenum target, GLenum what, GLint* answer) {
    glGetQueryiv(target, what, answer);
    if (target == GL_TIMESTAMP && what == GL_QUERY_COUNTER_BITS) *answer = 0;
}

void GLAD_API_PTR uselessTimestamp(GLuint /*query*/, GLenum /*target*/) { ADD_FAILURE() << "macOS would answer 0"; }

TEST_P(Drivers, PassesAreTimedWithoutTimestamps) {
    if (context::isEs()) GTEST_SKIP() << "passes are not timed on OpenGL ES";
    imitate({{"glGetQueryiv", &timestampsHaveNoBits}, {"glQueryCounter", &uselessTimestamp}},
            {.settings = {.timing = true}});
    RenderTarget& inner = renderer->addTarget({.size = {2, 2}});
    inner.setAutomatic(false);
    addView(inner, {});
    bool throws = true;
    view->onDraw("scene", [&](const DrawContext&) {
        inner.render(); // Queries of elapsed time cannot nest.
        if (throws) throw std::runtime_error("from a callback");
        host.paint(rampQuad);
    });
    view->chain().add("shift.frag");
    EXPECT_THROW(frame(), std::runtime_error);
    GLint active = -1;
    glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &active);
    EXPECT_EQ(active, 0);
    throws = false;
    for (int frames = 0; frames < 3; ++frames) frame();
    glFinish();
    const PlanReport plan = renderer->plan();
    for (const PassReport& pass : plan.views.back().passes) EXPECT_GE(pass.milliseconds, 0);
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
