// Drivers finish a program only at its first draw, when they know its textures and its framebuffer. A rehearsal makes
// that draw ahead of time, and changes no pixel.

#include "render/scheduler.hpp"

namespace lacquer::render {

// The plan's cells may not exist yet, or be another plan's too, so the pool lends textures in their place.
bool Scheduler::findStandIns(const plan::Pass& pass) {
    const auto find = [this](plan::ValueId id) {
        const plan::Home home = plan_.homes[id];
        if (home.inCell() && !standIns_->contains(home))
            standIns_->emplace(home, gpu_.pool.acquire(graph_[id].desc, graph_[id].name));
        return home.kind != plan::Home::Kind::External || texture(id).id != 0;
    };
    return std::ranges::all_of(pass.attachments, find, &plan::Attachment::value) &&
           std::ranges::all_of(pass.textures, [&](const plan::TextureRead& read) {
               return find(read.value) && whyNotBound(read).empty();
           });
}

void Scheduler::rehearse(const plan::Pass& pass, gl::Program& program) {
    if (!findStandIns(pass)) return;
    bindInputs(pass, program);
    if (pass.kind == plan::Pass::Kind::Draw) {
        bindTargets(pass);
        if (gpu_.gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return; // The host's screen is yet to come.
        gl::DrawState state = stateOf(pass);
        state.scissor = Rect{};
        return drawQuad(pass, state);
    }
    // A driver drops a dispatch of no groups, unless it cannot know that in advance.
    bindImages(pass);
    const gl::Pool::Lease groups = gpu_.pool.acquire(TextureDesc::ofWords(3), "no work groups");
    gpu_.blank(groups.texture());
    gpu_.state.bindBuffer(GL_DISPATCH_INDIRECT_BUFFER, groups.texture().id);
    gpu_.gl.DispatchComputeIndirect(0);
}

void Scheduler::rehearse(std::size_t firstPass, std::size_t endPass) {
    if (prepared_.hasRun) return;
    std::map<plan::Home, gl::Pool::Lease> standIns;
    standIns_ = &standIns;
    frame_.registers = prepared_.registers;
    try {
        acquire();
        for (std::size_t index = firstPass; index < endPass; ++index)
            if (gl::Program* program = prepared_.programs[index].get()) rehearse(plan_.passes[index], *program);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the first frame will say what there is no room for.
    }
    gpu_.gl.Flush();
    prepared_.slots.clear();
    standIns_ = nullptr;
}

} // namespace lacquer::render
