#pragma once

// What the bare loop and Lacquer's host share. All of it needs a current context.

#include "engine.hpp"

#include <memory>

namespace lacquer::bench {

/// A GL object, deleted with its last copy.
using GlName = std::shared_ptr<const unsigned>;

/// A bilinear, clamped texture and its framebuffer.
struct Surface {
    Extent size;
    GlName texture;
    GlName framebuffer;

    Surface(Extent extent, bool half);
    [[nodiscard]] Pixels pixels() const;
};

/// With `quadVertexShader`. Throws Error.
[[nodiscard]] GlName linkProgram(const std::string& fragmentShader);

/// The host's scene.
class Scene {
public:
    explicit Scene(const Shaders& shaders);
    /// Into the bound framebuffer. It leaves the quad's vertices bound.
    void draw(float phase) const;

private:
    GlName program_;
    int phase_;
    GlName buffer_;
    GlName vertices_;
};

} // namespace lacquer::bench
