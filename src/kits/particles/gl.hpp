#pragma once

// The GL functions that the kit calls, and an owner for its objects. It has no globals, as the library has none.

#include <lacquer/renderer.hpp>

#include <glad/gl.h>

#include <utility>

// clang-format off
#define LACQUER_PARTICLE_FUNCTIONS(F)                                                                                  \
    F(ActiveTexture) F(AttachShader) F(BindBuffer) F(BindFramebuffer) F(BindSampler) F(BindTexture)                    \
    F(BindVertexArray) F(BlendEquation) F(BlendFunc) F(BlitFramebuffer) F(BufferData) F(CompileShader)                 \
    F(CreateProgram) F(CreateShader) F(DeleteBuffers) F(DeleteFramebuffers) F(DeleteProgram) F(DeleteShader)           \
    F(DeleteTextures) F(DeleteVertexArrays) F(DepthMask) F(Disable) F(DrawBuffers) F(DrawElementsInstanced) F(Enable)  \
    F(EnableVertexAttribArray) F(FramebufferTexture2D) F(GenBuffers) F(GenFramebuffers) F(GenTextures)                 \
    F(GenVertexArrays) F(GenerateMipmap) F(GetFramebufferAttachmentParameteriv) F(GetIntegerv) F(GetProgramInfoLog)    \
    F(GetProgramiv) F(GetShaderInfoLog) F(GetString) F(GetUniformLocation) F(LinkProgram) F(PixelStorei)               \
    F(ReadBuffer) F(ShaderSource) F(TexImage2D) F(TexParameteri) F(TexSubImage2D) F(Uniform1f) F(Uniform1i)            \
    F(Uniform2fv) F(Uniform3fv) F(Uniform4fv) F(UniformMatrix4fv) F(UseProgram) F(VertexAttribPointer)
// clang-format on

namespace lacquer::particles {

struct Gl {
    /// Throws Error if a function is missing.
    explicit Gl(const Loader& loader);

#define LACQUER_DECLARE(name) decltype(GladGLContext::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    LACQUER_PARTICLE_FUNCTIONS(LACQUER_DECLARE)
#undef LACQUER_DECLARE

    bool isEs = false;
    bool abandoned = false; ///< The context has gone, and its objects with it.

    [[nodiscard]] GLint integer(GLenum parameter) const;
    void setEnabled(GLenum capability, bool enabled) const { (enabled ? Enable : Disable)(capability); }
    /// Makes that unit the active one, with this 2D texture and no sampler object.
    void bindTexture(int unit, GLuint texture) const;
    /// Of the bound 2D texture.
    void setSampling(GLint shrinking, GLint enlarging, GLint wrap) const;
};

/// Makes and owns one GL object.
class GlObject {
public:
    enum class Kind : std::uint8_t { Buffer, VertexArray, Texture, Framebuffer, Program };

    GlObject(const Gl& gl, Kind kind);
    GlObject(GlObject&& other) noexcept : gl_(other.gl_), kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    GlObject& operator=(GlObject&&) = delete;
    ~GlObject();
    [[nodiscard]] GLuint id() const { return id_; }

private:
    const Gl& gl_;
    Kind kind_;
    GLuint id_ = 0;
};

/// While it lives, pixels are taken from plain memory, however the host has set GL up to unpack its own.
class PlainUnpacking {
public:
    explicit PlainUnpacking(const Gl& gl);
    PlainUnpacking(const PlainUnpacking&) = delete;
    PlainUnpacking& operator=(const PlainUnpacking&) = delete;
    ~PlainUnpacking();

private:
    static constexpr std::array<GLenum, 3> settings{GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};

    const Gl& gl_;
    GLint buffer_;
    std::array<GLint, settings.size()> values_{};
};

} // namespace lacquer::particles
