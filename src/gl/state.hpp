#pragma once

#include "gl/api.hpp"

namespace lacquer::gl {

/// The fixed-function state of one draw.
struct DrawState {
    Rect viewport{};
    std::optional<Rect> scissor{};
    Blend blend{};
    unsigned channels = 15;
    bool depthTest = false;
    Compare depthCompare = Compare::Always;
    bool depthWrite = false;
    const StencilDesc* stencil = nullptr;
    bool srgb = true; ///< Attachments with an sRGB format encode what is written.
    bool zeroToOneDepth = false;
};

[[nodiscard]] GLenum bindingOf(TextureKind kind, int samples);
[[nodiscard]] std::span<const GLenum> pixelStoreParameters(const Api& gl);

/// Sets GL state, and skips what is already so. It assumes nothing after `forget`.
class State {
public:
    explicit State(Api& gl);

    /// Someone else has made GL calls.
    void forget() { known_ = false; }
    /// Switches off whatever else could change a draw, a clear or a copy.
    void ensureBaseline();

    void apply(const DrawState& state);
    void bindFramebuffer(GLuint framebuffer);
    void useProgram(GLuint program);
    void bindTexture(int unit, GLenum binding, GLuint texture, GLuint sampler);
    void bindImage(int unit, GLuint texture, Format format);
    /// Before a host's code runs: no program, and no sampler objects to override its own texture parameters.
    void handOver();
    /// For uploads and read-backs: tightly packed client memory.
    void plainPixelStore();

private:
    friend class SavedState;
    void applyBlend(const Blend& blend);
    void applyStencil(const StencilDesc* stencil);
    void enable(GLenum capability, bool on) const;

    Api& gl_;
    Object vertexArray_;
    std::vector<GLenum> switchedOff_;
    bool known_ = false;
    std::optional<DrawState> draw_;
    std::optional<GLuint> framebuffer_;
    std::optional<GLuint> program_;
    int samplersBound_ = 0;
    class SavedState* saved_ = nullptr; // The innermost.
};

/// Puts back, when it ends, all the state that the library changes. Rarely changed state is saved only when it is.
class SavedState {
public:
    explicit SavedState(State& state);
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;
    ~SavedState();

private:
    friend class State;
    static constexpr int units = 32;
    static constexpr int drawBuffers = 8;
    struct Blending {
        GLboolean enabled = GL_FALSE;
        std::array<GLboolean, 4> mask{};
        std::array<GLint, 6> function{};
        bool operator==(const Blending&) const = default;
    };

    void saveUnit(int unit, GLenum binding);
    void saveImage(int unit);
    void savePixelStore();
    void saveBlending();
    void restoreBlending() const;
    void restoreUnits() const;

    State& state_;
    const Api& gl_;
    SavedState* outer_;
    std::array<bool, 48> enabled_{};
    std::array<GLint, 32> integers_{};
    std::array<GLint, 4> viewport_{};
    std::array<GLint, 4> scissor_{};
    std::array<GLint, 2> polygonMode_{};
    std::array<GLfloat, 2> depthRange_{};
    std::array<Blending, drawBuffers> blending_{};
    std::array<std::array<std::optional<GLint>, 5>, units> textures_{};
    std::array<std::optional<GLint>, units> samplers_{};
    std::array<std::optional<std::array<GLint, 6>>, drawBuffers> images_{};
    std::optional<std::array<GLint, 16>> pixelStore_;
};

} // namespace lacquer::gl
