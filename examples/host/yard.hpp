#pragma once

// A stand-in for a game's own renderer: boxes, in plain OpenGL.

#include <glad/gl.h>
#include <glm/mat4x4.hpp>

#include <vector>

namespace example {

struct Box {
    glm::vec3 center{0};
    glm::vec3 size{1};
    glm::vec4 color{1}; ///< Linear. Above 1, it shines.
    float turn = 0;     ///< About y, in radians.
};

/// A floor, a red, a green and a blue block, and a lamp that circles them.
[[nodiscard]] std::vector<Box> yard(double seconds);

/// A way to draw boxes. It lives as long as the context.
class Material {
public:
    /// Lit by the sun.
    Material();
    /// With a fragment shader of its own, less its `#version`. It is given `position` and `normal` (world space), and
    /// `color`.
    explicit Material(const char* fragmentShader);

    /// Sets a uniform of its fragment shader.
    void set(const char* uniform, const glm::mat4& value) const;
    void draw(const glm::mat4& viewProjection, const std::vector<Box>& boxes) const;

private:
    GLuint program_ = 0;
    GLuint vertices_ = 0;
};

/// Fills the colour buffer with the sky's colour.
void drawSky();

} // namespace example
