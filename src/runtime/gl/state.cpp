#include "gl/state.hpp"

#include "gl/saved_state.hpp"

namespace lacquer::gl {
namespace {

GLenum glEnum(BlendFactor factor) {
    return std::array<GLenum, 10>{GL_ZERO,      GL_ONE,
                                  GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                  GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                  GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                  GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA}[static_cast<std::size_t>(factor)];
}

GLenum glEnum(BlendOp op) {
    return std::array<GLenum, 5>{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                 GL_MAX}[static_cast<std::size_t>(op)];
}

GLenum glEnum(StencilOp op) {
    return std::array<GLenum, 8>{
        GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_INCR_WRAP, GL_DECR, GL_DECR_WRAP, GL_INVERT}[static_cast<std::size_t>(
        op)];
}

} // namespace

GLenum glEnum(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

GLenum bindingOf(TextureKind kind, int samples) {
    if (samples > 1) return GL_TEXTURE_2D_MULTISAMPLE;
    return std::array<GLenum, 4>{GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY,
                                 GL_TEXTURE_3D}[static_cast<std::size_t>(kind)];
}

State::State(Api& gl)
    : gl_(gl), vertexArray_(gl, ObjectKind::VertexArray),
      switchedOff_{
          GL_CULL_FACE,      GL_DITHER, GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
          GL_SAMPLE_COVERAGE} {
    if (!gl.es || gl.ES_VERSION_3_1) switchedOff_.push_back(GL_SAMPLE_MASK);
    if (gl.VERSION_4_0 || gl.ARB_sample_shading || gl.ES_VERSION_3_2) switchedOff_.push_back(GL_SAMPLE_SHADING);
    if (gl.es) return;
    switchedOff_.insert(switchedOff_.end(), {GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP, GL_POLYGON_SMOOTH,
                                             GL_SAMPLE_ALPHA_TO_ONE, GL_PRIMITIVE_RESTART});
    for (GLenum plane = 0; plane < 8; ++plane) switchedOff_.push_back(GL_CLIP_DISTANCE0 + plane);
    constexpr GLenum alphaTest = 0x0BC0;
    constexpr GLenum polygonStipple = 0x0B42;
    if ((gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0)
        switchedOff_.insert(switchedOff_.end(), {alphaTest, polygonStipple});
}

void State::enable(GLenum capability, bool on) const { (on ? gl_.Enable : gl_.Disable)(capability); }

void State::ensureBaseline() {
    if (std::exchange(known_, true)) return;
    draw_.reset();
    framebuffer_.reset();
    program_ = 0;
    gl_.UseProgram(0);
    for (const GLenum capability : switchedOff_) gl_.Disable(capability);
    gl_.BindVertexArray(vertexArray_.id());
    gl_.FrontFace(GL_CCW);
    if (gl_.es) return gl_.DepthRangef(0, 1);
    gl_.DepthRange(0, 1);
    gl_.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl_.Enable(GL_MULTISAMPLE);
    gl_.Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

void State::applyBlend(const Blend& blend) {
    enable(GL_BLEND, blend != Blend{});
    gl_.BlendFuncSeparate(glEnum(blend.color.source), glEnum(blend.color.destination), glEnum(blend.alpha.source),
                          glEnum(blend.alpha.destination));
    gl_.BlendEquationSeparate(glEnum(blend.color.op), glEnum(blend.alpha.op));
}

void State::applyMask(const DrawState& state) {
    const auto has = [&](unsigned channel) { return static_cast<GLboolean>(state.channels >> channel & 1U); };
    if (!state.firstBufferOnly || !gl_.masksEachBuffer) return gl_.ColorMask(has(0), has(1), has(2), has(3));
    gl_.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl_.ColorMaski(0, has(0), has(1), has(2), has(3));
}

void State::applyStencil(const StencilDesc* stencil) {
    const StencilDesc given = stencil ? *stencil : StencilDesc{};
    const StencilOps& back = given.back ? *given.back : given.front;
    enable(GL_STENCIL_TEST, stencil != nullptr);
    gl_.StencilFunc(glEnum(given.test), given.reference, static_cast<GLuint>(given.readMask));
    gl_.StencilMask(static_cast<GLuint>(given.writeMask));
    gl_.StencilOpSeparate(GL_FRONT, glEnum(given.front.fail), glEnum(given.front.depthFail), glEnum(given.front.pass));
    gl_.StencilOpSeparate(GL_BACK, glEnum(back.fail), glEnum(back.depthFail), glEnum(back.pass));
}

void State::apply(const DrawState& state) {
    ensureBaseline();
    const auto changed = [&](auto DrawState::* member) { return !draw_ || (*draw_).*member != state.*member; };
    if (changed(&DrawState::viewport))
        gl_.Viewport(state.viewport.x, state.viewport.y, state.viewport.width, state.viewport.height);
    if (changed(&DrawState::scissor)) {
        enable(GL_SCISSOR_TEST, state.scissor.has_value());
        if (state.scissor) gl_.Scissor(state.scissor->x, state.scissor->y, state.scissor->width, state.scissor->height);
    }
    if (changed(&DrawState::blend)) applyBlend(state.blend);
    if (changed(&DrawState::channels) || changed(&DrawState::firstBufferOnly)) applyMask(state);
    if (changed(&DrawState::depthTest)) enable(GL_DEPTH_TEST, state.depthTest);
    if (changed(&DrawState::depthCompare)) gl_.DepthFunc(glEnum(state.depthCompare));
    if (changed(&DrawState::depthWrite)) gl_.DepthMask(state.depthWrite ? GL_TRUE : GL_FALSE);
    if (changed(&DrawState::stencil) || state.stencil) applyStencil(state.stencil);
    if (changed(&DrawState::srgb) && !gl_.es) enable(GL_FRAMEBUFFER_SRGB, state.srgb);
    if (changed(&DrawState::zeroToOneDepth) && gl_.clipControl)
        gl_.ClipControl(GL_LOWER_LEFT, state.zeroToOneDepth ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    draw_ = state;
    drawn_ = true;
}

void State::bindFramebuffer(GLuint framebuffer) {
    ensureBaseline();
    if (std::exchange(framebuffer_, framebuffer) != framebuffer) gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
}

void State::useProgram(GLuint program) {
    ensureBaseline();
    if (std::exchange(program_, program) != program) gl_.UseProgram(program);
}

void State::bindTexture(int unit, GLenum binding, GLuint texture, GLuint sampler) {
    gl_.ActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    if (saved_) saved_->saveUnit(unit, binding);
    gl_.BindTexture(binding, texture);
    gl_.BindSampler(static_cast<GLuint>(unit), sampler);
    samplersBound_ = std::max(samplersBound_, unit + 1);
}

void State::bindImage(int unit, const Texture& texture) {
    if (saved_) saved_->saveImage(unit);
    gl_.BindImageTexture(static_cast<GLuint>(unit), texture.id, 0,
                         texture.kind == TextureKind::Flat ? GL_FALSE : GL_TRUE, 0, GL_READ_WRITE,
                         info(texture.format).glInternal);
}

void State::bindBuffer(GLenum binding, GLuint buffer) {
    if (saved_) saved_->saveBuffer(binding);
    gl_.BindBuffer(binding, buffer);
}

void State::bindBlock(shader::Block kind, int slot, const Buffer& buffer) {
    const GLenum binding = std::array<GLenum, 4>{GL_NONE, GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER,
                                                 GL_ATOMIC_COUNTER_BUFFER}[static_cast<std::size_t>(kind)];
    if (saved_) saved_->saveBlock(binding, slot);
    gl_.BindBufferRange(binding, static_cast<GLuint>(slot), buffer.id, static_cast<GLintptr>(buffer.offset),
                        static_cast<GLsizeiptr>(buffer.bytes));
}

void State::handOver() {
    useProgram(0);
    for (; samplersBound_ > 0; --samplersBound_) gl_.BindSampler(static_cast<GLuint>(samplersBound_ - 1), 0);
    gl_.ActiveTexture(GL_TEXTURE0);
}

void State::plainPixelStore() {
    if (saved_) saved_->savePixelStore();
    for (const GLenum parameter : pixelStoreParameters(gl_))
        gl_.PixelStorei(parameter, parameter == GL_PACK_ALIGNMENT || parameter == GL_UNPACK_ALIGNMENT ? 1 : 0);
    if (!gl_.es) gl_.ClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

std::span<const GLenum> pixelStoreParameters(const Api& gl) {
    static constexpr std::array<GLenum, 12> all{GL_PACK_ALIGNMENT,     GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_PIXELS,
                                                GL_PACK_SKIP_ROWS,     GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
                                                GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_IMAGE_HEIGHT,
                                                GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES,  GL_UNPACK_SWAP_BYTES};
    return std::span(all).first(gl.es ? all.size() - 2 : all.size());
}

} // namespace lacquer::gl
