#pragma once

#include "particles/gl.hpp"

#include <map>

namespace lacquer::particles {

/// Lets shaders read the depth that they are tested against. GL forbids reading an attachment, so this copies it.
class DepthCopy {
public:
    explicit DepthCopy(const Gl& gl) : gl_(gl) {}

    /// Binds a texture to that unit, which has the callback's depth at the same texels. False if there is no depth.
    bool bind(const DrawContext& at, int unit);

private:
    struct Layout;
    struct Copy {
        GlObject texture;
        GlObject framebuffer;
        Extent size{};
    };

    [[nodiscard]] const Layout* boundLayout(GLuint framebuffer) const;
    void grow(Copy& copy, const Layout& layout, Extent size) const;

    const Gl& gl_;
    std::map<const Layout*, Copy> copies_; ///< A blit needs the same format on both sides.
};

} // namespace lacquer::particles
