#pragma once

#include "particles/gl.hpp"
#include "particles/mesh.hpp"

#include <map>

namespace lacquer::particles {

/// Sprites and meshes on the GPU. Each is uploaded when it is first bound, and kept while any effect has it.
class Uploads {
public:
    /// Sprites are drawn as instances of this many quads, since GPUs run tiny instances slowly. As in vertex.glsl.
    static constexpr int quadsInInstance = 256;

    explicit Uploads(const Gl& gl);

    /// With no sprite, one that is white.
    void bindSprite(const std::shared_ptr<const Sprite>& sprite, int unit, GLint wrap);
    /// These two bind a vertex array with 32-bit indices.
    void bindMesh(const std::shared_ptr<const Mesh>& mesh);
    void bindQuads() const { gl_.BindVertexArray(quads_.layout.id()); }
    /// Frees those that no effect has any longer.
    void tidy();

private:
    struct Geometry {
        GlObject layout;
        GlObject vertices;
        GlObject indices;
    };
    template <class Source, class Uploaded>
    using BySource = std::map<std::weak_ptr<const Source>, Uploaded, std::owner_less<>>;

    [[nodiscard]] Geometry upload(const Mesh& mesh) const;
    [[nodiscard]] GlObject upload(const Sprite& sprite, int unit, GLint wrap) const;

    const Gl& gl_;
    std::shared_ptr<const Sprite> white_ = std::make_shared<const Sprite>(paintTexture("square").value());
    Geometry quads_;
    BySource<Sprite, GlObject> textures_;
    BySource<Mesh, Geometry> meshes_;
};

} // namespace lacquer::particles
