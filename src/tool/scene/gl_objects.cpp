#include "scene/gl_objects.hpp"

namespace lacquer::scene {
namespace {

/// The vertex shader's input locations.
enum Attribute : std::uint8_t { Position, Normal, Uv, Color, PreviousPosition, AttributeCount };

template <class Element>
void fill(GLenum target, const GlObject& buffer, std::span<const Element> elements, GLenum usage = GL_STATIC_DRAW) {
    glBindBuffer(target, buffer.id());
    glBufferData(target, static_cast<GLsizeiptr>(elements.size_bytes()), elements.data(), usage);
}

void pointAt(Attribute attribute, GLint floats, GLsizei stride, std::size_t offset) {
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
}

void setSampling(GLenum target, const Sampling& sampling, bool mipmaps) {
    const auto wrap = [](Wrap mode) {
        return mode == Wrap::Repeat ? GL_REPEAT : mode == Wrap::Mirror ? GL_MIRRORED_REPEAT : GL_CLAMP_TO_EDGE;
    };
    const GLint filter = sampling.filter == Filter::Linear ? GL_LINEAR : GL_NEAREST;
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap(sampling.wrapX));
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap(sampling.wrapY));
}

} // namespace

GlObject::GlObject(Kind kind) : kind_(kind) {
    switch (kind_) {
    case Kind::Buffer: glGenBuffers(1, &id_); break;
    case Kind::VertexArray: glGenVertexArrays(1, &id_); break;
    case Kind::Texture: glGenTextures(1, &id_); break;
    case Kind::Framebuffer: glGenFramebuffers(1, &id_); break;
    case Kind::Renderbuffer: glGenRenderbuffers(1, &id_); break;
    case Kind::Program: id_ = glCreateProgram(); break;
    }
}

GlObject& GlObject::operator=(GlObject&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    return *this;
}

GlObject::~GlObject() {
    if (id_ == 0) return;
    switch (kind_) {
    case Kind::Buffer: glDeleteBuffers(1, &id_); break;
    case Kind::VertexArray: glDeleteVertexArrays(1, &id_); break;
    case Kind::Texture: glDeleteTextures(1, &id_); break;
    case Kind::Framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Kind::Renderbuffer: glDeleteRenderbuffers(1, &id_); break;
    case Kind::Program: glDeleteProgram(id_); break;
    }
}

void setEnabled(GLenum capability, bool enabled) { enabled ? glEnable(capability) : glDisable(capability); }

bool depthWrites() {
    GLboolean writes = GL_FALSE;
    glGetBooleanv(GL_DEPTH_WRITEMASK, &writes);
    return writes != GL_FALSE;
}

GlObject uploadMap(const Image& image, const Map& map, Space space) {
    GlObject texture(GlObject::Kind::Texture);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, space == Space::Srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.size.width,
                 image.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
    if (map.mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
    setSampling(GL_TEXTURE_2D, map.sampling, map.mipmaps);
    return texture;
}

GpuMesh::GpuMesh(const Mesh& mesh)
    : mode_(static_cast<GLenum>(mesh.topology)), count_(static_cast<GLsizei>(mesh.indices.size())) {
    static_assert(static_cast<GLenum>(Topology::TriangleFan) == GL_TRIANGLE_FAN, "Topology is in GL's order");
    glBindVertexArray(layout_.id());
    fill<std::uint32_t>(GL_ELEMENT_ARRAY_BUFFER, indices_, mesh.indices);
    fill<Point>(GL_ARRAY_BUFFER, points_, mesh.points);
    fill<Paint>(GL_ARRAY_BUFFER, paints_, mesh.paints);
    pointAt(Uv, 4, sizeof(Paint), offsetof(Paint, uv));
    pointAt(Color, 4, sizeof(Paint), offsetof(Paint, color));
    for (GLuint attribute = 0; attribute < AttributeCount; ++attribute) glEnableVertexAttribArray(attribute);
}

void GpuMesh::draw(std::span<const Point> points, std::span<const Point> previous) const {
    glBindVertexArray(layout_.id());
    glBindBuffer(GL_ARRAY_BUFFER, points_.id());
    if (!points.empty()) fill(GL_ARRAY_BUFFER, deformed_, points, GL_STREAM_DRAW);
    pointAt(Position, 3, sizeof(Point), offsetof(Point, position));
    pointAt(Normal, 3, sizeof(Point), offsetof(Point, normal));
    if (!previous.empty()) fill(GL_ARRAY_BUFFER, previous_, previous, GL_STREAM_DRAW);
    pointAt(PreviousPosition, 3, sizeof(Point), offsetof(Point, position));
    glDrawElements(mode_, count_, GL_UNSIGNED_INT, nullptr);
}

Canvas::Canvas(Kind kind, Extent size) : kind_(kind), size_(size) {
    const GLenum target = kind == Kind::Cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    glBindTexture(target, texture());
    setSampling(target, {kind == Kind::Shadow ? Filter::Nearest : Filter::Linear}, kind == Kind::Cube);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    if (kind == Kind::Shadow) {
        glTexImage2D(target, 0, GL_DEPTH_COMPONENT16, size.width, size.height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                     nullptr);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target, texture(), 0);
        const GLenum none = GL_NONE;
        glDrawBuffers(1, &none);
        glReadBuffer(none);
        return;
    }
    for (GLenum face = 0; face < (kind == Kind::Cube ? 6U : 1U); ++face)
        glTexImage2D(kind == Kind::Cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, 0, GL_RGBA16F, size.width,
                     size.height, 0, GL_RGBA, GL_HALF_FLOAT, nullptr);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_.id());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.id());
    if (kind == Kind::Flat) glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture(), 0);
    if (kind == Kind::Cube) glGenerateMipmap(target); // A face can be drawn only once all the levels exist.
}

void Canvas::begin(float farDepth, int face) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    if (kind_ == Kind::Cube)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + static_cast<GLenum>(face), texture(), 0);
    glViewport(0, 0, size_.width, size_.height);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(farDepth > 0 ? GL_LESS : GL_GREATER);
    glClearBufferfv(GL_DEPTH, 0, &farDepth);
    const std::array<float, 4> black{};
    if (kind_ != Kind::Shadow) glClearBufferfv(GL_COLOR, 0, black.data());
}

Detour::Detour(const DrawContext& at) : at_(at) {
    for (std::size_t i = 0; i < capabilities.size(); ++i) {
        enabled_[i] = glIsEnabled(capabilities[i]) != GL_FALSE;
        glDisable(capabilities[i]);
    }
    glGetBooleanv(GL_COLOR_WRITEMASK, colorMask_.data());
    glGetBooleanv(GL_DEPTH_WRITEMASK, &depthMask_);
    glGetIntegerv(GL_DEPTH_FUNC, &depthFunction_);
    for (std::size_t i = 0; i < blendSettings.size(); ++i) glGetIntegerv(blendSettings[i], &blend_[i]);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

Detour::~Detour() {
    for (std::size_t i = 0; i < capabilities.size(); ++i) setEnabled(capabilities[i], enabled_[i]);
    glColorMask(colorMask_[0], colorMask_[1], colorMask_[2], colorMask_[3]);
    glDepthMask(depthMask_);
    glDepthFunc(static_cast<GLenum>(depthFunction_));
    const auto blend = [&](std::size_t setting) { return static_cast<GLenum>(blend_[setting]); };
    glBlendFuncSeparate(blend(0), blend(1), blend(2), blend(3));
    glBlendEquationSeparate(blend(4), blend(5));
    glBindFramebuffer(GL_FRAMEBUFFER, at_.framebuffer);
    glViewport(at_.viewport.x, at_.viewport.y, at_.viewport.width, at_.viewport.height);
}

} // namespace lacquer::scene
