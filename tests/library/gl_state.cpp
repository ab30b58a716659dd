#include "gl_state.hpp"

namespace lacquer::testing {
namespace {

struct Named {
    GLenum value;
    const char* name;
};
// clang-format off
#define NAMED(value) Named{value, #value}

constexpr Named offByDefault[] = {
    NAMED(GL_BLEND), NAMED(GL_CULL_FACE), NAMED(GL_DEPTH_TEST), NAMED(GL_STENCIL_TEST), NAMED(GL_SCISSOR_TEST),
    NAMED(GL_RASTERIZER_DISCARD), NAMED(GL_COLOR_LOGIC_OP), NAMED(GL_DEPTH_CLAMP), NAMED(GL_FRAMEBUFFER_SRGB),
    NAMED(GL_POLYGON_OFFSET_FILL), NAMED(GL_POLYGON_SMOOTH), NAMED(GL_PRIMITIVE_RESTART), NAMED(GL_SAMPLE_COVERAGE),
    NAMED(GL_SAMPLE_ALPHA_TO_COVERAGE), NAMED(GL_SAMPLE_ALPHA_TO_ONE), NAMED(GL_SAMPLE_MASK),
    NAMED(GL_TEXTURE_CUBE_MAP_SEAMLESS), NAMED(GL_CLIP_DISTANCE0), NAMED(GL_CLIP_DISTANCE7),
};
constexpr Named pixelStore[] = {
    NAMED(GL_PACK_ROW_LENGTH), NAMED(GL_PACK_SKIP_PIXELS), NAMED(GL_PACK_SKIP_ROWS), NAMED(GL_PACK_SWAP_BYTES),
    NAMED(GL_UNPACK_ROW_LENGTH), NAMED(GL_UNPACK_SKIP_PIXELS), NAMED(GL_UNPACK_SKIP_ROWS), NAMED(GL_UNPACK_SWAP_BYTES),
    NAMED(GL_UNPACK_IMAGE_HEIGHT), NAMED(GL_UNPACK_SKIP_IMAGES),
};
constexpr Named others[] = {
    NAMED(GL_MULTISAMPLE), NAMED(GL_DITHER), NAMED(GL_PACK_ALIGNMENT), NAMED(GL_UNPACK_ALIGNMENT),
    NAMED(GL_VIEWPORT), NAMED(GL_SCISSOR_BOX), NAMED(GL_DEPTH_RANGE), NAMED(GL_DEPTH_FUNC), NAMED(GL_DEPTH_WRITEMASK),
    NAMED(GL_COLOR_CLEAR_VALUE), NAMED(GL_DEPTH_CLEAR_VALUE), NAMED(GL_STENCIL_CLEAR_VALUE), NAMED(GL_BLEND_COLOR),
    NAMED(GL_BLEND_SRC_RGB), NAMED(GL_BLEND_DST_RGB), NAMED(GL_BLEND_SRC_ALPHA), NAMED(GL_BLEND_DST_ALPHA),
    NAMED(GL_BLEND_EQUATION_RGB), NAMED(GL_BLEND_EQUATION_ALPHA), NAMED(GL_CULL_FACE_MODE), NAMED(GL_FRONT_FACE),
    NAMED(GL_POLYGON_MODE), NAMED(GL_CLAMP_READ_COLOR),
    NAMED(GL_STENCIL_FUNC), NAMED(GL_STENCIL_REF), NAMED(GL_STENCIL_VALUE_MASK), NAMED(GL_STENCIL_WRITEMASK),
    NAMED(GL_STENCIL_FAIL), NAMED(GL_STENCIL_PASS_DEPTH_FAIL), NAMED(GL_STENCIL_PASS_DEPTH_PASS),
    NAMED(GL_STENCIL_BACK_FUNC), NAMED(GL_STENCIL_BACK_REF), NAMED(GL_STENCIL_BACK_VALUE_MASK),
    NAMED(GL_STENCIL_BACK_WRITEMASK), NAMED(GL_STENCIL_BACK_FAIL), NAMED(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
    NAMED(GL_STENCIL_BACK_PASS_DEPTH_PASS),
    NAMED(GL_CURRENT_PROGRAM), NAMED(GL_VERTEX_ARRAY_BINDING), NAMED(GL_ACTIVE_TEXTURE),
    NAMED(GL_DRAW_FRAMEBUFFER_BINDING), NAMED(GL_READ_FRAMEBUFFER_BINDING), NAMED(GL_RENDERBUFFER_BINDING),
    NAMED(GL_DRAW_BUFFER), NAMED(GL_READ_BUFFER), NAMED(GL_ARRAY_BUFFER_BINDING), NAMED(GL_UNIFORM_BUFFER_BINDING),
    NAMED(GL_ELEMENT_ARRAY_BUFFER_BINDING), NAMED(GL_PIXEL_PACK_BUFFER_BINDING), NAMED(GL_PIXEL_UNPACK_BUFFER_BINDING),
};
constexpr Named sinceVersion45[] = {
    NAMED(GL_CLIP_ORIGIN), NAMED(GL_CLIP_DEPTH_MODE), NAMED(GL_DEBUG_GROUP_STACK_DEPTH), NAMED(GL_SAMPLE_SHADING),
};
constexpr Named forEachUnit[] = {
    NAMED(GL_TEXTURE_BINDING_2D), NAMED(GL_TEXTURE_BINDING_3D), NAMED(GL_TEXTURE_BINDING_CUBE_MAP),
    NAMED(GL_TEXTURE_BINDING_2D_ARRAY), NAMED(GL_TEXTURE_BINDING_2D_MULTISAMPLE), NAMED(GL_SAMPLER_BINDING),
};
constexpr Named forEachIndex[] = {NAMED(GL_COLOR_WRITEMASK), NAMED(GL_BLEND), NAMED(GL_UNIFORM_BUFFER_BINDING)};
constexpr Named forEachIndexSince45[] = {
    NAMED(GL_BLEND_SRC_RGB), NAMED(GL_BLEND_EQUATION_RGB), NAMED(GL_IMAGE_BINDING_NAME), NAMED(GL_IMAGE_BINDING_FORMAT),
    NAMED(GL_IMAGE_BINDING_ACCESS),
};
// clang-format on

constexpr GLuint units = 32;
constexpr GLuint indices = 4;

GLuint generated(PFNGLGENTEXTURESPROC generate) {
    GLuint name = 0;
    generate(1, &name);
    return name;
}

void scrambleBindings() {
    const GLuint sampler = generated(glGenSamplers);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindSampler(unit, sampler);
        for (const GLenum kind :
             {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_2D_MULTISAMPLE})
            glBindTexture(kind, generated(glGenTextures));
    }
    glActiveTexture(GL_TEXTURE5);
    if (GLAD_GL_VERSION_4_5) {
        const GLuint image = generated(glGenTextures);
        glBindTexture(GL_TEXTURE_2D, image);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, 1, 1);
        for (GLuint unit = 0; unit < indices; ++unit) glBindImageTexture(unit, image, 0, 0, 0, GL_READ_ONLY, GL_R32UI);
    }
    glBindVertexArray(generated(glGenVertexArrays));
    const GLuint buffer = generated(glGenBuffers);
    for (const GLenum kind : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
        glBindBuffer(kind, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4, nullptr, GL_STATIC_DRAW);
    for (GLuint index = 0; index < indices; ++index) glBindBufferBase(GL_UNIFORM_BUFFER, index, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, generated(glGenRenderbuffers));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, generated(glGenFramebuffers));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

} // namespace

GlState readGlState() {
    GlState state;
    const auto read = [&](const auto& table, const std::string& suffix) {
        for (const auto& [value, name] : table) glGetDoublev(value, state[name + suffix].data());
    };
    const auto readIndexed = [&](const auto& table) {
        for (const auto& [value, name] : table)
            for (GLuint index = 0; index < indices; ++index) {
                std::array<GLint, 4> numbers{};
                glGetIntegeri_v(value, index, numbers.data());
                std::copy(numbers.begin(), numbers.end(), state[name + ("#" + std::to_string(index))].begin());
            }
    };
    read(offByDefault, "");
    read(pixelStore, "");
    read(others, "");
    readIndexed(forEachIndex);
    if (GLAD_GL_VERSION_4_5) {
        read(sinceVersion45, "");
        readIndexed(forEachIndexSince45);
    }
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        read(forEachUnit, "#" + std::to_string(unit));
    }
    glActiveTexture(static_cast<GLenum>(state["GL_ACTIVE_TEXTURE"][0]));
    return state;
}

std::string difference(const GlState& a, const GlState& b) {
    std::string names;
    for (const auto& [name, value] : a)
        if (b.at(name) != value) names += name + " ";
    return names;
}

void scrambleGlState() {
    scrambleBindings();
    for (const Named& each : offByDefault) glEnable(each.value);
    for (const Named& each : pixelStore) glPixelStorei(each.value, 3);
    glDisable(GL_MULTISAMPLE);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    glViewport(1, 2, 3, 4);
    glScissor(2, 1, 1, 1);
    glDepthRange(0.75, 0.5);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glPolygonOffset(0, 1e6F);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glClearDepth(0.125);
    glClearStencil(77);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDisablei(GL_BLEND, 2);
    glBlendColor(0.4F, 0.3F, 0.2F, 0.1F);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_DST_COLOR, GL_ZERO, GL_SRC_ALPHA);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MIN);
    glLogicOp(GL_CLEAR);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glSampleCoverage(0, GL_FALSE);
    glSampleMaski(0, 0);
    glPrimitiveRestartIndex(1);
    glStencilFuncSeparate(GL_FRONT, GL_NEVER, 3, 0x0f);
    glStencilFuncSeparate(GL_BACK, GL_GREATER, 4, 0xf0);
    glStencilOpSeparate(GL_FRONT, GL_INVERT, GL_ZERO, GL_INCR);
    glStencilOpSeparate(GL_BACK, GL_DECR, GL_REPLACE, GL_INCR_WRAP);
    glStencilMaskSeparate(GL_FRONT, 0);
    glStencilMaskSeparate(GL_BACK, 2);
    if (!GLAD_GL_VERSION_4_5) return;
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glBlendFunci(1, GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    glBlendEquationi(1, GL_MAX);
}

void calmGlState() {
    glUseProgram(0); // NVIDIA warns of its scrambled samplers even in a blit.
    for (const Named& each : offByDefault) glDisable(each.value);
    for (const Named& each : pixelStore) glPixelStorei(each.value, 0);
    glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

} // namespace lacquer::testing
