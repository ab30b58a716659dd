#pragma once

#include "gl/state.hpp"

#include <bitset>

namespace lacquer::gl {

/// Puts back, when it ends, all the state that the library changes. Rarely changed state is saved only when it is.
class SavedState {
public:
    explicit SavedState(State& state);
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;
    ~SavedState();

    /// Each is called before the change, and saves only the first time. `unit` must be the active one.
    void saveUnit(int unit, GLenum binding);
    void saveImage(int unit);
    void savePixelStore();
    void saveBuffer(GLenum binding);
    /// Also the plain binding of that name, which changes with it.
    void saveBlock(GLenum binding, int slot);

private:
    struct Bound {
        GLuint drawFramebuffer = 0;
        GLuint readFramebuffer = 0;
        GLuint program = 0;
        GLuint vertexArray = 0;
        GLenum activeUnit = 0;
    };
    /// What a device has once for each viewport.
    struct ViewportState {
        std::array<GLfloat, 4> area{};
        std::array<GLint, 4> scissor{};
        bool scissorTest = false;
        std::array<GLfloat, 2> depthRange{};
        bool operator==(const ViewportState&) const = default;
    };
    struct Raster {
        std::array<GLint, 2> polygonMode{};
        GLenum frontFace = 0;
        GLenum depthFunction = 0;
        bool depthMask = false;
        GLenum clipOrigin = 0;
        GLenum clipDepth = 0;
    };
    struct StencilFace {
        GLuint function, reference, readMask, writeMask, fail, depthFail, pass;
    };
    struct BlendFunction {
        GLenum sourceColor, destinationColor, sourceAlpha, destinationAlpha, colorOp, alphaOp;
        bool operator==(const BlendFunction&) const = default;
    };
    struct Blending {
        bool enabled = false;
        std::array<GLboolean, 4> mask{};
        BlendFunction function{};
        bool operator==(const Blending&) const = default;
    };
    struct TextureUnit {
        GLuint sampler = 0;
        std::array<std::optional<GLuint>, 5> textures{}; ///< For each kind of binding.
    };
    struct ImageUnit {
        GLuint texture;
        GLint level, layered, layer;
        GLenum access, format;
    };
    struct BufferRange {
        GLuint buffer;
        GLint64 offset, bytes; ///< 0 for all of it.
    };
    struct BufferBinding {
        GLuint buffer = 0;
        std::array<std::optional<BufferRange>, limits::blocks> slots{};
    };
    struct PixelStore {
        GLuint packBuffer = 0;
        GLuint unpackBuffer = 0;
        GLenum clampRead = 0;
        std::array<GLint, 12> parameters{};
    };

    [[nodiscard]] GLuint query(GLenum parameter) const;
    [[nodiscard]] GLuint query(GLenum parameter, GLuint index) const;
    void saveViewports();
    void saveRaster();
    void saveBlending();
    void restoreBound() const;
    void restoreViewports() const;
    void restoreRaster() const;
    void restoreBlending() const;
    void restoreUnits() const;
    void restorePixelStore() const;
    void restoreBuffers() const;

    State& state_;
    const Api& gl_;
    SavedState* outer_;
    std::bitset<64> enabled_;
    Bound bound_;
    std::array<ViewportState, mostViewports> viewports_{};
    Raster raster_;
    StencilFace front_{};
    StencilFace back_{};
    std::array<Blending, model::mostDrawBuffers> blending_{};
    std::array<std::optional<TextureUnit>, model::mostSamplers> units_{};
    std::array<std::optional<ImageUnit>, model::mostDrawBuffers> images_{};
    std::optional<PixelStore> pixelStore_;
    std::array<std::optional<BufferBinding>, 6> buffers_; // For each kind of binding.
};

} // namespace lacquer::gl
