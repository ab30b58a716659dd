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

// Not so if one view covers it with its last pass, after all of the host's code.
bool Target::isHalfDrawnWhileHostRuns(std::span<const Job> jobs) {
    if (jobs_.size() != 1 || jobs.size() != 1 || jobs[0].view->after || !isTiledBy(jobs)) return true;
    const plan::Plan& plan = jobs[0].prepared->plan;
    const auto callsHost = [&](plan::NodeId id) { return plan.graph.nodes[id].callsHost(); };
    const auto drawsDestination = [&](const plan::Attachment& each) {
        return plan.homes[each.value].kind == plan::Home::Kind::Destination;
    };
    bool begun = false;
    for (const plan::Pass& pass : plan.passes) {
        begun |= std::ranges::any_of(pass.attachments, drawsDestination);
        if (begun && std::ranges::any_of(pass.nodes, callsHost)) return true;
    }
    return false;
}

void Target::keepLastFrame(std::span<const Job> jobs, bool viewsMaySample) {
    // Any other target that a callback can render may have come to sample this one by then.
    const bool othersMayNest = engine_.targets.size() > 1 || !engine_.screen->automatic();
    if (name().empty() || !(viewsMaySample || (othersMayNest && isHalfDrawnWhileHostRuns(jobs)))) return;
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
