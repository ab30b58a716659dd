#include "gl/saved_state.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::gl {
namespace {

struct TextureBinding {
    GLenum target;
    GLenum parameter;
};

constexpr auto textureBindings =
    std::to_array<TextureBinding>({{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
                                   {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
                                   {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
                                   {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
                                   {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE}});

struct BufferTarget {
    GLenum target;
    GLenum parameter;
    GLenum start = GL_NONE; ///< These two are of its slots, if it has any.
    GLenum size = GL_NONE;
};

constexpr auto bufferTargets = std::to_array<BufferTarget>({
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
     GL_SHADER_STORAGE_BUFFER_SIZE},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START,
     GL_ATOMIC_COUNTER_BUFFER_SIZE},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
});

std::size_t bufferKind(GLenum target) {
    return static_cast<std::size_t>(std::ranges::find(bufferTargets, target, &BufferTarget::target) -
                                    bufferTargets.begin());
}

// Callbacks bind their own textures here, so these units are saved before any can run.
constexpr int commonUnits = 8;

template <class Visit>
void forEachCapability(const Api& gl, const std::vector<GLenum>& switchedOff, const Visit& visit) {
    std::size_t index = 0;
    for (const GLenum capability : switchedOff) visit(index++, capability);
    for (const GLenum capability : {GL_DEPTH_TEST, GL_STENCIL_TEST}) visit(index++, capability);
    if (gl.es) return;
    for (const GLenum capability : {GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE, GL_TEXTURE_CUBE_MAP_SEAMLESS})
        visit(index++, capability);
}

// What was bound may since have been deleted, by the pool or by a callback.
GLuint ifAlive(GLuint id, PFNGLISTEXTUREPROC exists) { return id != 0 && exists(id) != 0 ? id : 0; }

} // namespace

GLuint SavedState::query(GLenum parameter) const { return static_cast<GLuint>(gl_.integer(parameter)); }

GLuint SavedState::query(GLenum parameter, GLuint index) const {
    GLint value = 0;
    gl_.GetIntegeri_v(parameter, index, &value);
    return static_cast<GLuint>(value);
}

SavedState::SavedState(State& state) : state_(state), gl_(state.gl_), outer_(std::exchange(state.saved_, this)) {
    forEachCapability(gl_, state.switchedOff_,
                      [&](std::size_t index, GLenum capability) { enabled_[index] = gl_.IsEnabled(capability) != 0; });
    bound_ = {query(GL_DRAW_FRAMEBUFFER_BINDING), query(GL_READ_FRAMEBUFFER_BINDING), query(GL_CURRENT_PROGRAM),
              query(GL_VERTEX_ARRAY_BINDING), query(GL_ACTIVE_TEXTURE)};
    saveViewports();
    saveRaster();
    saveBlending();
    for (int unit = 0; unit < commonUnits; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
        saveUnit(unit, GL_TEXTURE_2D);
        if (units_[unit]->sampler != 0) state.samplersBound_ = std::max(state.samplersBound_, unit + 1);
    }
}

SavedState::~SavedState() {
    state_.saved_ = outer_;
    state_.forget();
    forEachCapability(gl_, state_.switchedOff_,
                      [&](std::size_t index, GLenum capability) { state_.enable(capability, enabled_[index]); });
    restoreViewports();
    restoreRaster();
    restoreBlending();
    restoreUnits();
    restorePixelStore();
    restoreBuffers();
    restoreBound();
}

void SavedState::restoreBound() const {
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, ifAlive(bound_.drawFramebuffer, gl_.IsFramebuffer));
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, ifAlive(bound_.readFramebuffer, gl_.IsFramebuffer));
    gl_.UseProgram(ifAlive(bound_.program, gl_.IsProgram));
    gl_.BindVertexArray(ifAlive(bound_.vertexArray, gl_.IsVertexArray));
    gl_.ActiveTexture(bound_.activeUnit);
}

void SavedState::saveViewports() {
    ViewportState& first = viewports_[0];
    gl_.GetFloatv(GL_VIEWPORT, first.area.data());
    gl_.GetIntegerv(GL_SCISSOR_BOX, first.scissor.data());
    first.scissorTest = gl_.IsEnabled(GL_SCISSOR_TEST) != 0;
    gl_.GetFloatv(GL_DEPTH_RANGE, first.depthRange.data());
    for (GLuint index = 1; index < static_cast<GLuint>(gl_.viewports); ++index) {
        ViewportState& saved = viewports_[index];
        gl_.GetFloati_v(GL_VIEWPORT, index, saved.area.data());
        gl_.GetIntegeri_v(GL_SCISSOR_BOX, index, saved.scissor.data());
        saved.scissorTest = gl_.IsEnabledi(GL_SCISSOR_TEST, index) != 0;
        gl_.GetFloati_v(GL_DEPTH_RANGE, index, saved.depthRange.data());
    }
}

// The calls without an index set every viewport, so only those that differ from what they set need more.
void SavedState::restoreViewports() const {
    ViewportState all = viewports_[0];
    for (GLfloat& side : all.area) side = std::trunc(side); // glViewport takes whole pixels.
    const auto whole = [&](std::size_t side) { return static_cast<GLint>(all.area[side]); };
    gl_.Viewport(whole(0), whole(1), whole(2), whole(3));
    std::apply(gl_.Scissor, all.scissor);
    state_.enable(GL_SCISSOR_TEST, all.scissorTest);
    if (gl_.es)
        std::apply(gl_.DepthRangef, all.depthRange);
    else
        std::apply(gl_.DepthRange, all.depthRange);
    if (gl_.viewports == 1) return;
    for (GLuint index = 0; index < static_cast<GLuint>(gl_.viewports); ++index) {
        if (viewports_[index] == all) continue;
        const auto& [area, scissor, scissorTest, depthRange] = viewports_[index];
        gl_.ViewportIndexedfv(index, area.data());
        gl_.ScissorIndexedv(index, scissor.data());
        (scissorTest ? gl_.Enablei : gl_.Disablei)(GL_SCISSOR_TEST, index);
        if (gl_.es)
            gl_.DepthRangeIndexedfOES(index, depthRange[0], depthRange[1]);
        else
            gl_.DepthRangeIndexed(index, depthRange[0], depthRange[1]);
    }
}

void SavedState::saveRaster() {
    if (!gl_.es) gl_.GetIntegerv(GL_POLYGON_MODE, raster_.polygonMode.data());
    raster_.frontFace = query(GL_FRONT_FACE);
    raster_.depthFunction = query(GL_DEPTH_FUNC);
    raster_.depthMask = query(GL_DEPTH_WRITEMASK) != 0;
    if (gl_.clipControl) {
        raster_.clipOrigin = query(GL_CLIP_ORIGIN);
        raster_.clipDepth = query(GL_CLIP_DEPTH_MODE);
    }
    front_ = {query(GL_STENCIL_FUNC),           query(GL_STENCIL_REF),  query(GL_STENCIL_VALUE_MASK),
              query(GL_STENCIL_WRITEMASK),      query(GL_STENCIL_FAIL), query(GL_STENCIL_PASS_DEPTH_FAIL),
              query(GL_STENCIL_PASS_DEPTH_PASS)};
    back_ = {query(GL_STENCIL_BACK_FUNC),           query(GL_STENCIL_BACK_REF),  query(GL_STENCIL_BACK_VALUE_MASK),
             query(GL_STENCIL_BACK_WRITEMASK),      query(GL_STENCIL_BACK_FAIL), query(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
             query(GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

void SavedState::restoreRaster() const {
    if (!gl_.es) gl_.PolygonMode(GL_FRONT_AND_BACK, static_cast<GLenum>(raster_.polygonMode[0]));
    gl_.FrontFace(raster_.frontFace);
    gl_.DepthFunc(raster_.depthFunction);
    gl_.DepthMask(raster_.depthMask ? GL_TRUE : GL_FALSE);
    if (gl_.clipControl) gl_.ClipControl(raster_.clipOrigin, raster_.clipDepth);
    const auto restoreStencil = [this](GLenum face, const StencilFace& saved) {
        gl_.StencilFuncSeparate(face, saved.function, static_cast<GLint>(saved.reference), saved.readMask);
        gl_.StencilOpSeparate(face, saved.fail, saved.depthFail, saved.pass);
        gl_.StencilMaskSeparate(face, saved.writeMask);
    };
    restoreStencil(GL_FRONT, front_);
    restoreStencil(GL_BACK, back_);
}

// Where the device has one setting for all draw buffers, each gets a copy of it.
void SavedState::saveBlending() {
    for (GLuint buffer = 0; buffer < static_cast<GLuint>(gl_.device.drawBuffers); ++buffer) {
        Blending& saved = blending_[buffer];
        saved.enabled = (gl_.masksEachBuffer ? gl_.IsEnabledi(GL_BLEND, buffer) : gl_.IsEnabled(GL_BLEND)) != 0;
        std::array<GLint, 4> mask{}; // As integers, since OpenGL ES 3.0 has no glGetBooleani_v.
        if (gl_.masksEachBuffer)
            gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, buffer, mask.data());
        else
            gl_.GetIntegerv(GL_COLOR_WRITEMASK, mask.data());
        std::ranges::transform(mask, saved.mask.begin(), [](GLint on) -> GLboolean { return on != 0; });
        const auto get = [&](GLenum parameter) {
            return gl_.blendsEachBuffer ? query(parameter, buffer) : query(parameter);
        };
        saved.function = {get(GL_BLEND_SRC_RGB),   get(GL_BLEND_DST_RGB),      get(GL_BLEND_SRC_ALPHA),
                          get(GL_BLEND_DST_ALPHA), get(GL_BLEND_EQUATION_RGB), get(GL_BLEND_EQUATION_ALPHA)};
    }
}

void SavedState::restoreBlending() const {
    const Blending& first = blending_[0];
    state_.enable(GL_BLEND, first.enabled);
    std::apply(gl_.ColorMask, first.mask);
    const BlendFunction& all = first.function;
    gl_.BlendFuncSeparate(all.sourceColor, all.destinationColor, all.sourceAlpha, all.destinationAlpha);
    gl_.BlendEquationSeparate(all.colorOp, all.alphaOp);
    for (GLuint buffer = 1; buffer < static_cast<GLuint>(gl_.device.drawBuffers); ++buffer) {
        if (blending_[buffer] == first) continue;
        const auto& [enabled, mask, own] = blending_[buffer];
        (enabled ? gl_.Enablei : gl_.Disablei)(GL_BLEND, buffer);
        gl_.ColorMaski(buffer, mask[0], mask[1], mask[2], mask[3]);
        if (own == all) continue;
        gl_.BlendFuncSeparatei(buffer, own.sourceColor, own.destinationColor, own.sourceAlpha, own.destinationAlpha);
        gl_.BlendEquationSeparatei(buffer, own.colorOp, own.alphaOp);
    }
}

void SavedState::saveUnit(int unit, GLenum binding) {
    if (!units_[unit]) units_[unit] = TextureUnit{query(GL_SAMPLER_BINDING)};
    const auto kind = std::ranges::find(textureBindings, binding, &TextureBinding::target) - textureBindings.begin();
    std::optional<GLuint>& texture = units_[unit]->textures[kind];
    if (!texture) texture = query(textureBindings[kind].parameter);
}

void SavedState::saveImage(int unit) {
    if (images_[unit]) return;
    const auto get = [&](GLenum parameter) { return query(parameter, static_cast<GLuint>(unit)); };
    const auto number = [&](GLenum parameter) { return static_cast<GLint>(get(parameter)); };
    images_[unit] =
        ImageUnit{get(GL_IMAGE_BINDING_NAME),     number(GL_IMAGE_BINDING_LEVEL), number(GL_IMAGE_BINDING_LAYERED),
                  number(GL_IMAGE_BINDING_LAYER), get(GL_IMAGE_BINDING_ACCESS),   get(GL_IMAGE_BINDING_FORMAT)};
}

void SavedState::restoreUnits() const {
    for (GLuint index = 0; index < units_.size(); ++index) {
        const std::optional<TextureUnit>& unit = units_[index];
        if (!unit) continue;
        gl_.ActiveTexture(GL_TEXTURE0 + index);
        gl_.BindSampler(index, ifAlive(unit->sampler, gl_.IsSampler));
        for (std::size_t kind = 0; kind < textureBindings.size(); ++kind)
            if (const std::optional<GLuint> texture = unit->textures[kind])
                gl_.BindTexture(textureBindings[kind].target, ifAlive(*texture, gl_.IsTexture));
    }
    for (GLuint index = 0; index < images_.size(); ++index)
        if (const std::optional<ImageUnit>& image = images_[index])
            gl_.BindImageTexture(index, ifAlive(image->texture, gl_.IsTexture), image->level, image->layered != 0,
                                 image->layer, image->access, image->format);
}

void SavedState::saveBuffer(GLenum binding) {
    const std::size_t kind = bufferKind(binding);
    if (!buffers_[kind]) buffers_[kind] = BufferBinding{query(bufferTargets[kind].parameter)};
}

void SavedState::saveBlock(GLenum binding, int slot) {
    saveBuffer(binding);
    const BufferTarget& target = bufferTargets[bufferKind(binding)];
    std::optional<BufferRange>& saved = buffers_[bufferKind(binding)]->slots[slot];
    if (saved) return;
    const auto index = static_cast<GLuint>(slot);
    saved = BufferRange{query(target.parameter, index), 0, 0};
    gl_.GetInteger64i_v(target.start, index, &saved->offset);
    gl_.GetInteger64i_v(target.size, index, &saved->bytes);
}

void SavedState::restoreBuffers() const {
    for (std::size_t kind = 0; kind < buffers_.size(); ++kind) {
        if (!buffers_[kind]) continue;
        const GLenum target = bufferTargets[kind].target;
        for (GLuint index = 0; index < limits::blocks; ++index) {
            const std::optional<BufferRange>& range = buffers_[kind]->slots[index];
            if (!range) continue;
            if (const GLuint buffer = ifAlive(range->buffer, gl_.IsBuffer); buffer != 0 && range->bytes > 0)
                gl_.BindBufferRange(target, index, buffer, range->offset, range->bytes);
            else
                gl_.BindBufferBase(target, index, buffer);
        }
        gl_.BindBuffer(target, ifAlive(buffers_[kind]->buffer, gl_.IsBuffer));
    }
}

void SavedState::savePixelStore() {
    if (pixelStore_) return;
    pixelStore_ = PixelStore{query(GL_PIXEL_PACK_BUFFER_BINDING), query(GL_PIXEL_UNPACK_BUFFER_BINDING),
                             gl_.es ? 0 : query(GL_CLAMP_READ_COLOR)};
    std::ranges::transform(pixelStoreParameters(gl_), pixelStore_->parameters.begin(),
                           [this](GLenum parameter) { return gl_.integer(parameter); });
}

void SavedState::restorePixelStore() const {
    if (!pixelStore_) return;
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, ifAlive(pixelStore_->packBuffer, gl_.IsBuffer));
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, ifAlive(pixelStore_->unpackBuffer, gl_.IsBuffer));
    if (!gl_.es) gl_.ClampColor(GL_CLAMP_READ_COLOR, pixelStore_->clampRead);
    std::size_t at = 0;
    for (const GLenum parameter : pixelStoreParameters(gl_)) gl_.PixelStorei(parameter, pixelStore_->parameters[at++]);
}

} // namespace lacquer::gl
