#include "gl_state.hpp"

#include "context/context.hpp"

#include <span>
#include <vector>

namespace lacquer::testing {
namespace {

/// The contexts that have a piece of state.
enum class Has : std::uint8_t { All, Es, Desktop, Desktop45 };

bool contextHas(Has has) {
    if (has == Has::Desktop45) return GLAD_GL_VERSION_4_5 != 0;
    return has == Has::All || (has == Has::Es) == context::isEs();
}

struct Piece {
    GLenum value;
    const char* name;
    Has has;
};

std::vector<Piece> present(std::span<const Piece> table) {
    std::vector<Piece> pieces(table.begin(), table.end());
    std::erase_if(pieces, [](const Piece& piece) { return !contextHas(piece.has); });
    return pieces;
}

// clang-format off
#define ALL(value) Piece{value, #value, Has::All}
#define ES(value) Piece{value, #value, Has::Es}
#define DESKTOP(value) Piece{value, #value, Has::Desktop}
#define GL45(value) Piece{value, #value, Has::Desktop45}

constexpr Piece offByDefault[] = {
    ALL(GL_BLEND), ALL(GL_CULL_FACE), ALL(GL_DEPTH_TEST), ALL(GL_STENCIL_TEST), ALL(GL_SCISSOR_TEST),
    ALL(GL_RASTERIZER_DISCARD), ALL(GL_POLYGON_OFFSET_FILL), ALL(GL_SAMPLE_COVERAGE), ALL(GL_SAMPLE_ALPHA_TO_COVERAGE),
    ES(GL_PRIMITIVE_RESTART_FIXED_INDEX),
    DESKTOP(GL_COLOR_LOGIC_OP), DESKTOP(GL_DEPTH_CLAMP), DESKTOP(GL_FRAMEBUFFER_SRGB), DESKTOP(GL_POLYGON_SMOOTH),
    DESKTOP(GL_PRIMITIVE_RESTART), DESKTOP(GL_SAMPLE_ALPHA_TO_ONE), DESKTOP(GL_SAMPLE_MASK),
    DESKTOP(GL_TEXTURE_CUBE_MAP_SEAMLESS), DESKTOP(GL_CLIP_DISTANCE0), DESKTOP(GL_CLIP_DISTANCE7),
    GL45(GL_SAMPLE_SHADING),
};
constexpr Piece pixelStore[] = {
    ALL(GL_PACK_ROW_LENGTH), ALL(GL_PACK_SKIP_PIXELS), ALL(GL_PACK_SKIP_ROWS), ALL(GL_UNPACK_ROW_LENGTH),
    ALL(GL_UNPACK_SKIP_PIXELS), ALL(GL_UNPACK_SKIP_ROWS), ALL(GL_UNPACK_IMAGE_HEIGHT), ALL(GL_UNPACK_SKIP_IMAGES),
    DESKTOP(GL_PACK_SWAP_BYTES), DESKTOP(GL_UNPACK_SWAP_BYTES),
};
constexpr Piece others[] = {
    ALL(GL_DITHER), ALL(GL_PACK_ALIGNMENT), ALL(GL_UNPACK_ALIGNMENT),
    ALL(GL_VIEWPORT), ALL(GL_SCISSOR_BOX), ALL(GL_DEPTH_RANGE), ALL(GL_DEPTH_FUNC), ALL(GL_DEPTH_WRITEMASK),
    ALL(GL_COLOR_CLEAR_VALUE), ALL(GL_DEPTH_CLEAR_VALUE), ALL(GL_STENCIL_CLEAR_VALUE), ALL(GL_COLOR_WRITEMASK),
    ALL(GL_BLEND_COLOR), ALL(GL_BLEND_SRC_RGB), ALL(GL_BLEND_DST_RGB), ALL(GL_BLEND_SRC_ALPHA), ALL(GL_BLEND_DST_ALPHA),
    ALL(GL_BLEND_EQUATION_RGB), ALL(GL_BLEND_EQUATION_ALPHA), ALL(GL_CULL_FACE_MODE), ALL(GL_FRONT_FACE),
    ALL(GL_STENCIL_FUNC), ALL(GL_STENCIL_REF), ALL(GL_STENCIL_VALUE_MASK), ALL(GL_STENCIL_WRITEMASK),
    ALL(GL_STENCIL_FAIL), ALL(GL_STENCIL_PASS_DEPTH_FAIL), ALL(GL_STENCIL_PASS_DEPTH_PASS),
    ALL(GL_STENCIL_BACK_FUNC), ALL(GL_STENCIL_BACK_REF), ALL(GL_STENCIL_BACK_VALUE_MASK),
    ALL(GL_STENCIL_BACK_WRITEMASK), ALL(GL_STENCIL_BACK_FAIL), ALL(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
    ALL(GL_STENCIL_BACK_PASS_DEPTH_PASS),
    ALL(GL_CURRENT_PROGRAM), ALL(GL_VERTEX_ARRAY_BINDING), ALL(GL_ACTIVE_TEXTURE),
    ALL(GL_DRAW_FRAMEBUFFER_BINDING), ALL(GL_READ_FRAMEBUFFER_BINDING), ALL(GL_RENDERBUFFER_BINDING),
    ALL(GL_DRAW_BUFFER0), ALL(GL_READ_BUFFER), ALL(GL_ARRAY_BUFFER_BINDING), ALL(GL_UNIFORM_BUFFER_BINDING),
    ALL(GL_ELEMENT_ARRAY_BUFFER_BINDING), ALL(GL_PIXEL_PACK_BUFFER_BINDING), ALL(GL_PIXEL_UNPACK_BUFFER_BINDING),
    DESKTOP(GL_MULTISAMPLE), DESKTOP(GL_POLYGON_MODE), DESKTOP(GL_CLAMP_READ_COLOR),
    GL45(GL_CLIP_ORIGIN), GL45(GL_CLIP_DEPTH_MODE), GL45(GL_DEBUG_GROUP_STACK_DEPTH),
};
constexpr Piece textureKinds[] = {
    ALL(GL_TEXTURE_2D), ALL(GL_TEXTURE_3D), ALL(GL_TEXTURE_CUBE_MAP), ALL(GL_TEXTURE_2D_ARRAY),
    DESKTOP(GL_TEXTURE_2D_MULTISAMPLE),
};
constexpr Piece forEachUnit[] = {
    ALL(GL_TEXTURE_BINDING_2D), ALL(GL_TEXTURE_BINDING_3D), ALL(GL_TEXTURE_BINDING_CUBE_MAP),
    ALL(GL_TEXTURE_BINDING_2D_ARRAY), DESKTOP(GL_TEXTURE_BINDING_2D_MULTISAMPLE), ALL(GL_SAMPLER_BINDING),
};
constexpr Piece forEachIndex[] = {
    ALL(GL_UNIFORM_BUFFER_BINDING), DESKTOP(GL_COLOR_WRITEMASK), DESKTOP(GL_BLEND),
    GL45(GL_BLEND_SRC_RGB), GL45(GL_BLEND_EQUATION_RGB),
    GL45(GL_IMAGE_BINDING_NAME), GL45(GL_IMAGE_BINDING_FORMAT), GL45(GL_IMAGE_BINDING_ACCESS),
};

#undef ALL
#undef ES
#undef DESKTOP
#undef GL45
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
        for (const Piece& kind : present(textureKinds)) glBindTexture(kind.value, generated(glGenTextures));
    }
    glActiveTexture(GL_TEXTURE5);
    if (contextHas(Has::Desktop45)) {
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

void scrambleDesktopState() {
    glDisable(GL_MULTISAMPLE);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    glDepthRange(0.75, 0.5);
    glClearDepth(0.125);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDisablei(GL_BLEND, 2);
    glLogicOp(GL_CLEAR);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glSampleMaski(0, 0);
    glPrimitiveRestartIndex(1);
    if (!contextHas(Has::Desktop45)) return;
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glBlendFunci(1, GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    glBlendEquationi(1, GL_MAX);
}

} // namespace

GlState readGlState() {
    GlState state;
    const auto read = [&](std::span<const Piece> table, const std::string& suffix) {
        for (const Piece& piece : present(table)) glGetFloatv(piece.value, state[piece.name + suffix].data());
    };
    read(offByDefault, "");
    read(pixelStore, "");
    read(others, "");
    for (const Piece& piece : present(forEachIndex))
        for (GLuint index = 0; index < indices; ++index) {
            std::array<GLint, 4> numbers{};
            glGetIntegeri_v(piece.value, index, numbers.data());
            std::copy(numbers.begin(), numbers.end(), state[piece.name + ("#" + std::to_string(index))].begin());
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
    for (const Piece& each : present(offByDefault)) glEnable(each.value);
    for (const Piece& each : present(pixelStore)) glPixelStorei(each.value, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glViewport(1, 2, 3, 4);
    glScissor(2, 1, 1, 1);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glPolygonOffset(0, 1e6F);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glClearStencil(77);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glBlendColor(0.4F, 0.3F, 0.2F, 0.1F);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_DST_COLOR, GL_ZERO, GL_SRC_ALPHA);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MIN);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glSampleCoverage(0, GL_FALSE);
    glStencilFuncSeparate(GL_FRONT, GL_NEVER, 3, 0x0f);
    glStencilFuncSeparate(GL_BACK, GL_GREATER, 4, 0xf0);
    glStencilOpSeparate(GL_FRONT, GL_INVERT, GL_ZERO, GL_INCR);
    glStencilOpSeparate(GL_BACK, GL_DECR, GL_REPLACE, GL_INCR_WRAP);
    glStencilMaskSeparate(GL_FRONT, 0);
    glStencilMaskSeparate(GL_BACK, 2);
    if (contextHas(Has::Desktop)) return scrambleDesktopState();
    glDepthRangef(0.75F, 0.5F);
    glClearDepthf(0.125F);
}

void calmGlState() {
    glUseProgram(0); // NVIDIA warns of its scrambled samplers even in a blit.
    for (const Piece& each : present(offByDefault)) glDisable(each.value);
    for (const Piece& each : present(pixelStore)) glPixelStorei(each.value, 0);
    if (contextHas(Has::Desktop)) glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

} // namespace lacquer::testing
