#include "particles/depth_copy.hpp"

namespace lacquer::particles {

struct DepthCopy::Layout {
    GLint depthBits;
    bool hasStencil;
    GLint format;
    GLenum type;
};

const DepthCopy::Layout* DepthCopy::boundLayout(GLuint framebuffer) const {
    static constexpr auto layouts =
        std::to_array<Layout>({{16, false, GL_DEPTH_COMPONENT16, GL_UNSIGNED_SHORT},
                               {24, false, GL_DEPTH_COMPONENT24, GL_UNSIGNED_INT},
                               {32, false, GL_DEPTH_COMPONENT32F, GL_FLOAT},
                               {24, true, GL_DEPTH24_STENCIL8, GL_UNSIGNED_INT_24_8},
                               {32, true, GL_DEPTH32F_STENCIL8, GL_FLOAT_32_UNSIGNED_INT_24_8_REV}});
    const auto ask = [&](GLenum parameter) {
        GLint value = 0;
        gl_.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, framebuffer == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT,
                                                parameter, &value);
        return value;
    };
    if (ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) return nullptr;
    const GLint depthBits = ask(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    const bool hasStencil = ask(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    for (const Layout& layout : layouts)
        if (layout.depthBits == depthBits && layout.hasStencil == hasStencil) return &layout;
    return nullptr;
}

void DepthCopy::grow(Copy& copy, const Layout& layout, Extent size) const {
    copy.size = {std::max(copy.size.width, size.width), std::max(copy.size.height, size.height)};
    const PlainUnpacking unpacking(gl_);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, layout.format, copy.size.width, copy.size.height, 0,
                   layout.hasStencil ? GL_DEPTH_STENCIL : GL_DEPTH_COMPONENT, layout.type, nullptr);
    gl_.setSampling(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE);
    gl_.BindFramebuffer(GL_FRAMEBUFFER, copy.framebuffer.id());
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, layout.hasStencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                             GL_TEXTURE_2D, copy.texture.id(), 0);
    const GLenum none = GL_NONE;
    gl_.DrawBuffers(1, &none);
    gl_.ReadBuffer(none);
}

bool DepthCopy::bind(const DrawContext& at, int unit) {
    const Layout* layout = boundLayout(at.framebuffer);
    if (layout == nullptr) return false;
    if (!copies_.contains(layout))
        copies_.emplace(layout, Copy{{gl_, GlObject::Kind::Texture}, {gl_, GlObject::Kind::Framebuffer}});
    Copy& copy = copies_.at(layout);
    gl_.bindTexture(unit, copy.texture.id());

    const Rect& area = at.viewport;
    const Extent reach{area.x + area.width, area.y + area.height};
    if (reach.width > copy.size.width || reach.height > copy.size.height) grow(copy, *layout, reach);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, at.framebuffer);
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy.framebuffer.id());
    gl_.BlitFramebuffer(area.x, area.y, reach.width, reach.height, area.x, area.y, reach.width, reach.height,
                        GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, at.framebuffer);
    return true;
}

} // namespace lacquer::particles
