#pragma once

#include "scene/world.hpp"

#include <glad/gl.h>

#include <utility>

namespace lacquer::scene {

/// Makes and owns one GL object.
class GlObject {
public:
    enum class Kind : std::uint8_t { Buffer, VertexArray, Texture, Framebuffer, Renderbuffer, Program };

    explicit GlObject(Kind kind);
    GlObject(GlObject&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept;
    ~GlObject();
    [[nodiscard]] GLuint id() const { return id_; }

private:
    Kind kind_;
    GLuint id_ = 0;
};

void setEnabled(GLenum capability, bool enabled);
[[nodiscard]] bool depthWrites();

[[nodiscard]] GlObject uploadMap(const Image& image, const Map& map, Space space);

class GpuMesh {
public:
    explicit GpuMesh(const Mesh& mesh);
    /// `points` and `previous` replace the mesh's own, unless they are empty.
    void draw(std::span<const Point> points = {}, std::span<const Point> previous = {}) const;

private:
    GlObject layout_{GlObject::Kind::VertexArray};
    GlObject points_{GlObject::Kind::Buffer};
    GlObject paints_{GlObject::Kind::Buffer};
    GlObject indices_{GlObject::Kind::Buffer};
    GlObject deformed_{GlObject::Kind::Buffer};
    GlObject previous_{GlObject::Kind::Buffer};
    GLenum mode_;
    GLsizei count_;
};

/// A texture for a scene's own passes to draw into.
class Canvas {
public:
    enum class Kind : std::uint8_t { Shadow, Flat, Cube };

    Canvas(Kind kind, Extent size);
    /// Sets the framebuffer and viewport, and a cleared depth buffer with the test that suits `farDepth`.
    void begin(float farDepth, int face = 0) const;
    [[nodiscard]] GLuint texture() const { return texture_.id(); }
    [[nodiscard]] Extent size() const { return size_; }

private:
    Kind kind_;
    Extent size_;
    GlObject texture_{GlObject::Kind::Texture};
    GlObject depth_{GlObject::Kind::Renderbuffer};
    GlObject framebuffer_{GlObject::Kind::Framebuffer};
};

/// Puts the state that a callback was handed aside, for as long as it lives.
class Detour {
public:
    explicit Detour(const DrawContext& at);
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour();

private:
    static constexpr std::array<GLenum, 4> capabilities{GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_BLEND, GL_DEPTH_TEST};
    static constexpr std::array<GLenum, 6> blendSettings{GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                                         GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                                         GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

    const DrawContext& at_;
    std::array<bool, capabilities.size()> enabled_{};
    std::array<GLboolean, 4> colorMask_{};
    GLboolean depthMask_ = GL_TRUE;
    GLint depthFunction_ = GL_LESS;
    std::array<GLint, blendSettings.size()> blend_{};
};

} // namespace lacquer::scene
