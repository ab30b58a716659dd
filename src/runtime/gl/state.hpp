#pragma once

#include "gl/api.hpp"
#include "shader/module.hpp"

namespace lacquer::gl {

/// The fixed-function state of one draw.
struct DrawState {
    Rect viewport{};
    std::optional<Rect> scissor{};
    Blend blend{};
    unsigned channels = allChannels;
    bool firstBufferOnly = false; ///< A host's framebuffer may have more.
    bool depthTest = false;
    Compare depthCompare = Compare::Always;
    bool depthWrite = false;
    const StencilDesc* stencil = nullptr;
    bool srgb = true; ///< Attachments with an sRGB format encode what is written.
    bool zeroToOneDepth = false;
};

[[nodiscard]] GLenum glEnum(Compare compare);
[[nodiscard]] GLenum bindingOf(TextureKind kind, int samples);
[[nodiscard]] std::span<const GLenum> pixelStoreParameters(const Api& gl);

/// Sets GL state, and skips what is already so. It assumes nothing after `forget`.
class State {
public:
    explicit State(Api& gl);

    /// Someone else has made GL calls.
    void forget() {
        known_ = false;
        drawn_ = true;
    }
    /// Whether anyone may have drawn since this was last asked.
    [[nodiscard]] bool takeDrawn() { return std::exchange(drawn_, false); }
    /// Switches off whatever else could change a draw, a clear or a copy.
    void ensureBaseline();

    void apply(const DrawState& state);
    void bindFramebuffer(GLuint framebuffer);
    void useProgram(GLuint program);
    void bindTexture(int unit, GLenum binding, GLuint texture, GLuint sampler);
    /// With all its layers.
    void bindImage(int unit, const Texture& texture);
    void bindBuffer(GLenum binding, GLuint buffer);
    void bindBlock(shader::Block kind, int slot, const Buffer& buffer);
    /// Before a host's code runs: no program, and no sampler objects to override its own texture parameters.
    void handOver();
    /// For uploads and read-backs: tightly packed client memory.
    void plainPixelStore();

private:
    friend class SavedState;
    void applyBlend(const Blend& blend);
    void applyMask(const DrawState& state);
    void applyStencil(const StencilDesc* stencil);
    void enable(GLenum capability, bool on) const;

    Api& gl_;
    Object vertexArray_;
    std::vector<GLenum> switchedOff_;
    bool known_ = false;
    bool drawn_ = true;
    std::optional<DrawState> draw_;
    std::optional<GLuint> framebuffer_;
    std::optional<GLuint> program_;
    int samplersBound_ = 0;
    class SavedState* saved_ = nullptr; // The innermost.
};

} // namespace lacquer::gl
