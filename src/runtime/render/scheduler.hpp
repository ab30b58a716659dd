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
    // scheduler.cpp
    void acquire();
    void openLatches();
    [[nodiscard]] std::uint64_t stampOf(const plan::Latch& latch) const;
    [[nodiscard]] bool settledByAnother(int latch) const;
    void close(int latch);
    void keepResults(const plan::Pass& pass, bool running);
    void chooseActions();
    [[nodiscard]] Prepared::Action actionFor(const plan::Pass& pass) const;

    // pass_runner.cpp
    [[nodiscard]] Texture texture(plan::ValueId id) const;
    [[nodiscard]] gl::Owner ownerOf(plan::ValueId id) const;
    [[nodiscard]] bool toDestination(const plan::Pass& pass) const;
    GLuint bindTargets(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState areaOf(const plan::Pass& pass);
    [[nodiscard]] gl::DrawState stateOf(const plan::Pass& pass);
    void load(const plan::Pass& pass, bool running);
    void fill(const plan::Node& node, gl::DrawState area, int index, Format format);
    void runProgram(const plan::Pass& pass, gl::Program& program);
    void dispatch(const plan::Pass& pass, gl::Program& program, const gl::DrawState& state);
    void runCallback(const plan::Pass& pass);
    void gather(const plan::Pass& pass);
    void probe(const plan::Pass& pass);
    void invalidate(const plan::Pass& pass);

    // uniforms.cpp
    [[nodiscard]] std::span<const double> numbers(const plan::Node& node, const plan::UniformSource& source);
    void builtin(const plan::Node& node, plan::Builtin which);
    [[nodiscard]] CameraState cameraOf(const plan::Node& node) const;
    void notify(const plan::Pass& pass, StepListener ChainUse::Listeners::* which);

    Engine& engine_;
    Gpu& gpu_;
    View& view_;
    Prepared& prepared_;
    const plan::Plan& plan_;
    const plan::Graph& graph_;
    const Surface& surface_;
    Rect area_;
    bool timing_;
};

} // namespace lacquer::render
