#include "gl/state.hpp"

#include <algorithm>

namespace lacquer::gl {
namespace {

// The order in which they are saved.
enum Saved : std::uint8_t {
    DrawFramebuffer,
    ReadFramebuffer,
    CurrentProgram,
    VertexArray,
    ActiveUnit,
    DepthFunction,
    DepthMask,
    FrontFace,
    Front,
    Back = Front + 7,
    ClipOrigin = Back + 7,
    ClipDepth
};

constexpr std::array<GLenum, 24> integerNames{GL_DRAW_FRAMEBUFFER_BINDING,
                                              GL_READ_FRAMEBUFFER_BINDING,
                                              GL_CURRENT_PROGRAM,
                                              GL_VERTEX_ARRAY_BINDING,
                                              GL_ACTIVE_TEXTURE,
                                              GL_DEPTH_FUNC,
                                              GL_DEPTH_WRITEMASK,
                                              GL_FRONT_FACE,
                                              GL_STENCIL_FUNC,
                                              GL_STENCIL_REF,
                                              GL_STENCIL_VALUE_MASK,
                                              GL_STENCIL_FAIL,
                                              GL_STENCIL_PASS_DEPTH_FAIL,
                                              GL_STENCIL_PASS_DEPTH_PASS,
                                              GL_STENCIL_WRITEMASK,
                                              GL_STENCIL_BACK_FUNC,
                                              GL_STENCIL_BACK_REF,
                                              GL_STENCIL_BACK_VALUE_MASK,
                                              GL_STENCIL_BACK_FAIL,
                                              GL_STENCIL_BACK_PASS_DEPTH_FAIL,
                                              GL_STENCIL_BACK_PASS_DEPTH_PASS,
                                              GL_STENCIL_BACK_WRITEMASK,
                                              GL_CLIP_ORIGIN,
                                              GL_CLIP_DEPTH_MODE};

constexpr std::array<GLenum, 6> blendNames{GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                           GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

constexpr std::array<GLenum, 6> imageNames{GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                           GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};

constexpr std::array<std::pair<GLenum, GLenum>, 5> bindings{
    {{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
     {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
     {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
     {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
     {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE}}};

// Callbacks bind their own textures here, so these units are saved before any can run.
constexpr int commonUnits = 8;

template <class Visit>
void forEachCapability(const Api& gl, const std::vector<GLenum>& switchedOff, const Visit& visit) {
    constexpr std::array<GLenum, 6> others{GL_SCISSOR_TEST,     GL_DEPTH_TEST,  GL_STENCIL_TEST,
                                           GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE, GL_TEXTURE_CUBE_MAP_SEAMLESS};
    std::size_t index = 0;
    for (const GLenum capability : switchedOff) visit(index++, capability);
    for (const GLenum capability : std::span(others).first(gl.es ? 3 : 6)) visit(index++, capability);
}

GLuint unsignedOf(GLint value) { return static_cast<GLuint>(value); }

} // namespace

SavedState::SavedState(State& state) : state_(state), gl_(state.gl_), outer_(std::exchange(state.saved_, this)) {
    forEachCapability(gl_, state.switchedOff_,
                      [&](std::size_t index, GLenum capability) { enabled_[index] = gl_.IsEnabled(capability) != 0; });
    for (std::size_t index = 0; index < (gl_.clipControl ? integerNames.size() : std::size_t{ClipOrigin}); ++index)
        integers_[index] = gl_.integer(integerNames[index]);
    gl_.GetIntegerv(GL_VIEWPORT, viewport_.data());
    gl_.GetIntegerv(GL_SCISSOR_BOX, scissor_.data());
    gl_.GetFloatv(GL_DEPTH_RANGE, depthRange_.data());
    if (!gl_.es) gl_.GetIntegerv(GL_POLYGON_MODE, polygonMode_.data());
    saveBlending();
    for (int unit = 0; unit < commonUnits; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unsignedOf(unit));
        saveUnit(unit, GL_TEXTURE_2D);
        if (*samplers_[unit] != 0) state.samplersBound_ = std::max(state.samplersBound_, unit + 1);
    }
}

void SavedState::saveBlending() {
    const bool indexed = !gl_.es || gl_.ES_VERSION_3_2;
    const bool indexedFunctions = gl_.VERSION_4_0 || gl_.ES_VERSION_3_2;
    for (GLuint buffer = 0; buffer < unsignedOf(gl_.device.drawBuffers); ++buffer) {
        Blending& saved = blending_[buffer];
        saved.enabled = indexed ? gl_.IsEnabledi(GL_BLEND, buffer) : gl_.IsEnabled(GL_BLEND);
        if (indexed)
            gl_.GetBooleani_v(GL_COLOR_WRITEMASK, buffer, saved.mask.data());
        else
            gl_.GetBooleanv(GL_COLOR_WRITEMASK, saved.mask.data());
        for (std::size_t at = 0; at < blendNames.size(); ++at) {
            if (indexedFunctions)
                gl_.GetIntegeri_v(blendNames[at], buffer, &saved.function[at]);
            else
                saved.function[at] = buffer == 0 ? gl_.integer(blendNames[at]) : blending_[0].function[at];
        }
    }
}

void SavedState::restoreBlending() const {
    const Blending& first = blending_[0];
    state_.enable(GL_BLEND, first.enabled != 0);
    gl_.ColorMask(first.mask[0], first.mask[1], first.mask[2], first.mask[3]);
    gl_.BlendFuncSeparate(first.function[0], first.function[1], first.function[2], first.function[3]);
    gl_.BlendEquationSeparate(first.function[4], first.function[5]);
    for (GLuint buffer = 1; buffer < unsignedOf(gl_.device.drawBuffers); ++buffer) {
        const Blending& saved = blending_[buffer];
        if (saved == first) continue;
        (saved.enabled != 0 ? gl_.Enablei : gl_.Disablei)(GL_BLEND, buffer);
        gl_.ColorMaski(buffer, saved.mask[0], saved.mask[1], saved.mask[2], saved.mask[3]);
        if (saved.function == first.function) continue;
        gl_.BlendFuncSeparatei(buffer, saved.function[0], saved.function[1], saved.function[2], saved.function[3]);
        gl_.BlendEquationSeparatei(buffer, saved.function[4], saved.function[5]);
    }
}

// The unit is the active one.
void SavedState::saveUnit(int unit, GLenum binding) {
    const auto* entry = std::ranges::find(bindings, binding, &std::pair<GLenum, GLenum>::first);
    std::optional<GLint>& texture = textures_[unit][entry - bindings.data()];
    if (!texture) texture = gl_.integer(entry->second);
    if (!samplers_[unit]) samplers_[unit] = gl_.integer(GL_SAMPLER_BINDING);
}

void SavedState::saveImage(int unit) {
    if (images_[unit]) return;
    std::array<GLint, 6>& saved = images_[unit].emplace();
    for (std::size_t at = 0; at < saved.size(); ++at) gl_.GetIntegeri_v(imageNames[at], unsignedOf(unit), &saved[at]);
}

void SavedState::savePixelStore() {
    if (pixelStore_) return;
    pixelStore_ = {gl_.integer(GL_PIXEL_PACK_BUFFER_BINDING), gl_.integer(GL_PIXEL_UNPACK_BUFFER_BINDING),
                   gl_.es ? 0 : gl_.integer(GL_CLAMP_READ_COLOR)};
    std::ranges::transform(pixelStoreParameters(gl_), pixelStore_->begin() + 3,
                           [this](GLenum parameter) { return gl_.integer(parameter); });
}

// Anything that was bound may since have been deleted, by the pool or by a callback.
void SavedState::restoreUnits() const {
    const auto alive = [this](GLint texture) {
        return texture != 0 && gl_.IsTexture(unsignedOf(texture)) != 0 ? unsignedOf(texture) : 0;
    };
    for (int unit = 0; unit < units; ++unit) {
        if (!samplers_[unit]) continue;
        gl_.ActiveTexture(GL_TEXTURE0 + unsignedOf(unit));
        gl_.BindSampler(unsignedOf(unit), unsignedOf(*samplers_[unit]));
        for (std::size_t at = 0; at < bindings.size(); ++at)
            if (const std::optional<GLint> texture = textures_[unit][at])
                gl_.BindTexture(bindings[at].first, alive(*texture));
    }
    gl_.ActiveTexture(unsignedOf(integers_[ActiveUnit]));
    for (GLuint unit = 0; unit < images_.size(); ++unit)
        if (const auto& image = images_[unit])
            gl_.BindImageTexture(unit, alive((*image)[0]), (*image)[1], (*image)[2] != 0, (*image)[3], (*image)[4],
                                 (*image)[5]);
    if (!pixelStore_) return;
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, unsignedOf((*pixelStore_)[0]));
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unsignedOf((*pixelStore_)[1]));
    if (!gl_.es) gl_.ClampColor(GL_CLAMP_READ_COLOR, unsignedOf((*pixelStore_)[2]));
    std::size_t at = 3;
    for (const GLenum parameter : pixelStoreParameters(gl_)) gl_.PixelStorei(parameter, (*pixelStore_)[at++]);
}

SavedState::~SavedState() {
    state_.saved_ = outer_;
    state_.forget();
    forEachCapability(gl_, state_.switchedOff_,
                      [&](std::size_t index, GLenum capability) { state_.enable(capability, enabled_[index]); });
    const auto saved = [this](int index) { return unsignedOf(integers_[index]); };
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER,
                        gl_.IsFramebuffer(saved(DrawFramebuffer)) != 0 ? saved(DrawFramebuffer) : 0);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER,
                        gl_.IsFramebuffer(saved(ReadFramebuffer)) != 0 ? saved(ReadFramebuffer) : 0);
    gl_.UseProgram(gl_.IsProgram(saved(CurrentProgram)) != 0 ? saved(CurrentProgram) : 0);
    gl_.BindVertexArray(gl_.IsVertexArray(saved(VertexArray)) != 0 ? saved(VertexArray) : 0);
    gl_.DepthFunc(saved(DepthFunction));
    gl_.DepthMask(saved(DepthMask) != 0);
    gl_.FrontFace(saved(FrontFace));
    for (const auto& [face, first] : {std::pair<GLenum, int>(GL_FRONT, Front), std::pair<GLenum, int>(GL_BACK, Back)}) {
        gl_.StencilFuncSeparate(face, saved(first), integers_[first + 1], saved(first + 2));
        gl_.StencilOpSeparate(face, saved(first + 3), saved(first + 4), saved(first + 5));
        gl_.StencilMaskSeparate(face, saved(first + 6));
    }
    if (gl_.clipControl) gl_.ClipControl(saved(ClipOrigin), saved(ClipDepth));
    gl_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    gl_.Scissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
    if (gl_.es)
        gl_.DepthRangef(depthRange_[0], depthRange_[1]);
    else
        gl_.DepthRange(depthRange_[0], depthRange_[1]), gl_.PolygonMode(GL_FRONT_AND_BACK, unsignedOf(polygonMode_[0]));
    restoreBlending();
    restoreUnits();
}

} // namespace lacquer::gl
