#pragma once

// What a host program brings, in plain GL: a framebuffer, textures and something to draw. None of it uses the renderer.

#include <lacquer/lacquer.hpp>

#include <glad/gl.h>

namespace lacquer::testing {

/// A pixel's place, and the `uv` of its centre.
struct Pixel {
    int x = 0;
    int y = 0;
    float u = 0;
    float v = 0;
};

using Formula = std::function<glm::vec4(Pixel)>;

[[nodiscard]] Pixel pixelAt(int x, int y, Extent size);
/// Linear, in floats.
[[nodiscard]] Image pictureOf(Extent size, const Formula& formula);

/// A rectangle whose colour is `color + x * alongX + y * alongY`, for x and y from -1 to 1 across it.
/// A second colour attachment gets the colour with red and blue swapped.
struct Quad {
    glm::vec4 color{1};
    glm::vec4 alongX{0};
    glm::vec4 alongY{0};
    glm::vec4 area{-1, -1, 1, 1}; ///< Left, bottom, right, top.
    float z = 0;
    glm::mat4 matrix{1};
};

class Host {
public:
    /// What the framebuffer holds before each frame.
    static constexpr glm::vec4 stale{1, 0, 1, 0.6F};

    Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    [[nodiscard]] unsigned framebuffer() const { return framebuffers_[0]; }
    /// Gives the framebuffer new storage.
    void allocate(Extent size, GLenum format = GL_RGBA32F, int samples = 0);
    /// Fills the framebuffer with `stale`.
    void soil() const;
    /// The numbers stored in the framebuffer.
    [[nodiscard]] Image read() const;

    /// Draws with whatever framebuffer and state are current.
    void paint(const Quad& quad) const;
    /// The same, with a 2D texture stretched over the quad and added to its colour.
    void paint(const Quad& quad, const Texture& added) const;

    /// Rgba32F, or Depth32F from the red channel. It lives as long as this object.
    [[nodiscard]] Texture texture(Extent size, const Formula& formula, Space space = Space::Linear,
                                  Format format = Format::Rgba32F);

private:
    Extent size_;
    GLenum format_ = GL_NONE;
    std::array<GLuint, 2> framebuffers_{}; // The second is where the first is resolved.
    std::array<GLuint, 2> renderbuffers_{};
    GLuint program_ = 0;
    GLuint vertices_ = 0;
    GLuint sampler_ = 0;
    std::vector<GLuint> textures_;
};

} // namespace lacquer::testing
