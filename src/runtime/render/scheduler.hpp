#pragma once

#include "render/view.hpp"

namespace lacquer::render {

/// Runs one view's plan for one frame. It is the only executor: an unoptimised plan just has more passes.
/// All its state is in the Prepared plan, so one can be made for each call.
class Scheduler {
public:
    Scheduler(Engine& engine, View& view, Prepared& prepared, const Surface& surface, Rect area);

    /// Gets its textures, and decides which passes run. If it cannot, it tells the engine, and gives false.
    [[nodiscard]] bool begin();
    /// Runs one pass, if the plan has that many and it is due, with those that ready what it exposes. What it reads
    /// must be past any barrier.
    void runPass(std::size_t index);
    /// Keeps what outlives the frame, and gives back the rest.
    void finish();
    /// Instead of a frame, for a compiled plan that has not run yet: has the driver finish the programs of these
    /// passes.
    void rehearse(std::size_t firstPass, std::size_t endPass);

private:
    using When = StepListener ChainUse::Listeners::*;

    // scheduler.cpp
    void acquire();
    [[nodiscard]] Texture textureOf(const plan::External& external);
    /// After any of the host's code, which may have changed GL state, drawn a global target or renamed a texture.
    void returnFromHost();
    /// Without the listeners after it.
    void runAlone(std::size_t index);
    void perform(const plan::Pass& pass, gl::Program* program);

    // pass_runner.cpp
    [[nodiscard]] Texture texture(plan::ValueId id) const;
    [[nodiscard]] gl::Owner ownerOf(plan::ValueId id) const;
    [[nodiscard]] bool toDestination(const plan::Pass& pass) const;
    GLuint bindTargets(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState areaOf(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState stateOf(const plan::Pass& pass);
    void start(const plan::Pass& pass, const plan::Attachment& attachment, const plan::Start& start);
    /// As `Gpu::clear` takes it.
    [[nodiscard]] std::array<double, 4> clearValue(plan::NodeId fill, Format format);
    void clear(const plan::Pass& pass);
    [[nodiscard]] Extent sizeOf(plan::ValueId id) const { return frame_.registers.sizeOf(graph_, id); }
    void bindInputs(const plan::Pass& pass, gl::Program& program);
    void bindImages(const plan::Pass& pass);
    void drawQuad(const plan::Pass& pass, const gl::DrawState& state);
    void runProgram(const plan::Pass& pass, gl::Program& program);
    void dispatch(const plan::Pass& pass, gl::Program& program, const gl::DrawState& state);
    void runCallback(const plan::Pass& pass);
    void gather(const plan::Pass& pass);
    void probe(const plan::Pass& pass);
    void invalidate(const plan::Pass& pass);

    // buffers.cpp
    void upload(const plan::Pass& pass);
    [[nodiscard]] Buffer buffer(plan::ValueId id) const;
    /// Empty unless it is a host's buffer, and that will not do.
    [[nodiscard]] std::string whyNotBound(const plan::TextureRead& read) const;
    /// Throws Error.
    void requireBuffers(const plan::Pass& pass) const;

    // rehearsal.cpp
    /// False if the host has yet to supply something that the pass reads.
    [[nodiscard]] bool findStandIns(const plan::Pass& pass);
    void rehearse(const plan::Pass& pass, gl::Program& program);

    // uniforms.cpp
    void setUniforms(const plan::Pass& pass, gl::Program& program);
    /// Of one of the node's uniforms. They are valid until the next call.
    [[nodiscard]] std::span<const double> numbers(plan::NodeId id, std::size_t uniform);
    void builtin(const plan::Node& node, const plan::UniformSource& source);
    [[nodiscard]] CameraState cameraOf(const plan::Node& node) const;
    void tellListener(plan::NodeId id, When when);
    void notify(const plan::Pass& pass, When when);
    /// Calls a listener for the node that the probe stands for, so that it can set that one's uniforms.
    void announce(plan::NodeId probe);

    Engine& engine_;
    Gpu& gpu_;
    View& view_;
    Prepared& prepared_;
    FrameState& frame_;
    const plan::Plan& plan_;
    const plan::Graph& graph_;
    const Surface& surface_;
    Rect area_;
    bool timing_;
    bool reversedDepth_;
    std::map<plan::Home, gl::Pool::Lease>* standIns_ = nullptr; // For cells, during a rehearsal.
};

} // namespace lacquer::render
