#include "particles/uploads.hpp"

namespace lacquer::particles {
namespace {

/// Indices alone: the shaders make each corner from its number.
Mesh quadIndices() {
    Mesh mesh;
    for (std::uint32_t quad = 0; quad < Uploads::quadsInInstance; ++quad)
        for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) mesh.indices.push_back(4 * quad + corner);
    return mesh;
}

} // namespace

Uploads::Uploads(const Gl& gl) : gl_(gl), quads_(upload(quadIndices())) {}

Uploads::Geometry Uploads::upload(const Mesh& mesh) const {
    using enum GlObject::Kind;
    Geometry geometry{{gl_, VertexArray}, {gl_, Buffer}, {gl_, Buffer}};
    gl_.BindVertexArray(geometry.layout.id());
    gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry.indices.id());
    gl_.BufferData(GL_ELEMENT_ARRAY_BUFFER, std::span(mesh.indices).size_bytes(), mesh.indices.data(), GL_STATIC_DRAW);
    if (mesh.vertices.empty()) return geometry;

    const GLint hostsBuffer = gl_.integer(GL_ARRAY_BUFFER_BINDING);
    gl_.BindBuffer(GL_ARRAY_BUFFER, geometry.vertices.id());
    gl_.BufferData(GL_ARRAY_BUFFER, std::span(mesh.vertices).size_bytes(), mesh.vertices.data(), GL_STATIC_DRAW);
    GLuint location = 0;
    const auto describe = [&](GLint floats, std::size_t offset) {
        gl_.VertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                                reinterpret_cast<const void*>(offset));
        gl_.EnableVertexAttribArray(location++);
    };
    describe(3, offsetof(Vertex, position));
    describe(3, offsetof(Vertex, normal));
    describe(3, offsetof(Vertex, uv));
    describe(4, offsetof(Vertex, color));
    describe(3, offsetof(Vertex, emission));
    gl_.BindBuffer(GL_ARRAY_BUFFER, hostsBuffer);
    return geometry;
}

GlObject Uploads::upload(const Sprite& sprite, int unit, GLint wrap) const {
    GlObject texture(gl_, GlObject::Kind::Texture);
    gl_.bindTexture(unit, texture.id());
    const PlainUnpacking unpacking(gl_);
    const Image& image = sprite.image;
    gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, image.size.width, image.size.height, 0, GL_RGBA, GL_FLOAT,
                   image.bytes.data());
    gl_.GenerateMipmap(GL_TEXTURE_2D);
    gl_.setSampling(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, wrap);
    return texture;
}

void Uploads::bindSprite(const std::shared_ptr<const Sprite>& sprite, int unit, GLint wrap) {
    const std::shared_ptr<const Sprite>& shown = sprite ? sprite : white_;
    auto found = textures_.find(shown);
    if (found == textures_.end()) found = textures_.emplace(shown, upload(*shown, unit, wrap)).first;
    gl_.bindTexture(unit, found->second.id());
}

void Uploads::bindMesh(const std::shared_ptr<const Mesh>& mesh) {
    auto found = meshes_.find(mesh);
    if (found == meshes_.end()) found = meshes_.emplace(mesh, upload(*mesh)).first;
    gl_.BindVertexArray(found->second.layout.id());
}

void Uploads::tidy() {
    const auto isGone = [](const auto& entry) { return entry.first.expired(); };
    std::erase_if(textures_, isGone);
    std::erase_if(meshes_, isGone);
}

} // namespace lacquer::particles
