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
    /// Runs one pass, if the plan has that many and it is due. What it reads must be past any barrier.
    void runPass(std::size_t index);
    /// Keeps what outlives the frame, and gives back the rest.
    void finish();

private:
    using When = StepListener ChainUse::Listeners::*;

    // scheduler.cpp
    void acquire();
    [[nodiscard]] Texture textureOf(const plan::External& external);
    /// After any of the host's code, which may have changed GL state, drawn a global target or renamed a texture.
    void returnFromHost();
    void perform(const plan::Pass& pass, gl::Program* program);

    // pass_runner.cpp
    [[nodiscard]] Texture texture(plan::ValueId id) const;
    [[nodiscard]] gl::Owner ownerOf(plan::ValueId id) const;
    [[nodiscard]] bool toDestination(const plan::Pass& pass) const;
    GLuint bindTargets(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState areaOf(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState stateOf(const plan::Pass& pass);
    void start(const plan::Pass& pass, const plan::Attachment& attachment, const plan::Start& start);
    void fill(plan::NodeId node, gl::DrawState area, int index, Format format);
    void runProgram(const plan::Pass& pass, gl::Program& program);
    void dispatch(const plan::Pass& pass, gl::Program& program, const gl::DrawState& state);
    void runCallback(const plan::Pass& pass);
    void gather(const plan::Pass& pass);
    void probe(const plan::Pass& pass);
    void invalidate(const plan::Pass& pass);

    // uniforms.cpp
    void setUniforms(const plan::Pass& pass, gl::Program& program);
    /// Of one of the node's uniforms. They are valid until the next call.
    [[nodiscard]] std::span<const double> numbers(plan::NodeId id, std::size_t uniform);
    void builtin(const plan::Node& node, plan::Builtin which);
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
};

} // namespace lacquer::render
