#pragma once

#include "reference/callbacks.hpp"

#include <glad/gl.h>

#include <map>

namespace lacquer::reference {

/// The tests' host, in plain GL: it paints for callbacks, owns textures, and reads any texture back.
/// Its GL objects go with the context.
class Painter {
public:
    Painter();

    /// Draws with the current framebuffer and state, and leaves its own state behind. `texture` may be 0.
    void paint(const Call& call, Rect viewport, GLuint texture = 0) const;

    /// Gives a texture new storage, or makes one if `texture.id` is 0. It must be Rgba8, Rgba16F, Rgba32F or
    /// Depth24Stencil8.
    static void allocate(Texture& texture);
    /// Clears the textures, and paints them as a callback would. `depth` may be absent.
    void paintInto(const Call& call, const Texture& color, const Texture& depth = {}) const;

    /// One level of one layer, as a shader sees it, bottom row first.
    [[nodiscard]] std::vector<glm::vec4> read(const Texture& texture, int layer, int level, int sample);

private:
    GLuint readerFor(const Texture& texture);

    GLuint program_ = glCreateProgram();
    GLuint vertices_ = 0;
    GLuint sampler_ = 0;
    GLuint framebuffer_ = 0;
    Texture scratch_{.size = {64, 64}, .format = Format::Rgba32F};
    std::map<std::string, GLuint> readers_;
};

} // namespace lacquer::reference
