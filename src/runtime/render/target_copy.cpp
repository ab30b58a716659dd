// Whoever reads a render target while it is being drawn gets a copy of what it held before. That copy has to be made
// before the first view draws, so these rules must foresee every reader.

#include "render/target.hpp"

namespace lacquer::render {

void Target::copyAside(const Texture& texture, gl::Owner owner) {
    if (lastFrame_) return;
    Gpu& gpu = engine_.gpu();
    lastFrame_ = gpu.pool.acquire(TextureDesc::of(texture), "last frame");
    gpu.blit(texture, owner, lastFrame_.texture());
    if (texture.levels > 1) gpu.makeMipmaps(lastFrame_.texture());
}

void Target::keepLastFrame(bool viewsMaySample) {
    if (name().empty()) return;
    const auto maySampleMeanwhile = [this](const std::shared_ptr<Target>& other) {
        return other.get() != this && other->samples(*this);
    };
    if (!viewsMaySample && !(engine_.hostMayNest() && std::ranges::any_of(engine_.targets, maySampleMeanwhile))) return;
    allocate();
    copyAside(texture(), gl::Owner::Pool);
}

GLuint Target::colorTexture() {
    if (!isScreen_ || framebuffer_.framebuffer == 0) return texture().id;
    Gpu& gpu = engine_.gpu();
    gpu.state.bindFramebuffer(framebuffer_.framebuffer);
    const auto attachment = static_cast<GLenum>(gpu.gl.integer(GL_DRAW_BUFFER0));
    const auto query = [&](GLenum parameter) {
        GLint value = 0;
        gpu.gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, parameter, &value);
        return static_cast<GLuint>(value);
    };
    const bool isTexture = attachment != GL_NONE && query(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE;
    return isTexture ? query(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
}

void Target::keepOverwritten(std::span<const Job> planned, std::span<const Job> later) {
    std::optional<GLuint> own;
    const auto keepIfOwn = [&](const Texture& read) {
        if (overwritten_ != 0 || read.id == 0 || read.kind != TextureKind::Flat) return;
        if (!own) own = colorTexture();
        if (read.id != own) return;
        copyAside(read, gl::Owner::Host);
        overwritten_ = read.id;
    };
    for (const Job& job : planned)
        for (const plan::External& external : job.prepared->plan.graph.externals)
            keepIfOwn(job.view->hostTexture(external));
    // These have no plans yet, so they may read any of the host's textures.
    for (const Job& job : later) std::ranges::for_each(job.view->sceneTextures(), keepIfOwn);
    if (!later.empty()) std::ranges::for_each(std::views::values(engine_.hostTextures), keepIfOwn);
}

} // namespace lacquer::render
