#pragma once

#include "plan/demand.hpp"
#include "render/once_decider.hpp"

namespace lacquer::render {

/// One frame of one plan: which of its regions and passes run, and which textures its cells stand for. It is reused
/// from frame to frame, and then allocates nothing.
class FrameState {
public:
    explicit FrameState(const plan::Plan& plan) : plan_(plan), graph_(plan.graph) {}

    // The view sets these before each frame.
    plan::Registers registers;
    BoundCells bound;
    bool resized = false; ///< Since its last frame. The cells of compositors that are off are then cleared.

    /// Decides what runs, and gets the cells' textures. Throws Error if there is no room for them.
    void begin(Gpu& gpu, std::uint64_t frame, std::uint64_t run, bool reversedDepth);
    /// After a callback, which may have had another view draw a global target.
    void reconsider();
    /// For a pass that is about to run. A kept result that it draws over is lost, even if the frame then fails.
    void beforePass(const plan::Pass& pass);
    /// Stores what is to count at once, so that a later callback finds it, and a view that one renders.
    void afterPass(const plan::Pass& pass);
    /// Stores history, and the stamps of the `once` steps that drew into it. A frame that fails leaves them as they
    /// were.
    void finish();
    /// Instead of that, if the frame fails. A `once` step that was cut short keeps nothing.
    void abandon();

    [[nodiscard]] const plan::Demand& demand() const { return demand_; }
    [[nodiscard]] bool runs(plan::RegionId region) const { return runs_[region]; }
    [[nodiscard]] bool historyValid(plan::InstanceId id) const;
    [[nodiscard]] Texture texture(plan::Home home) const;

private:
    struct Textures {
        Texture asBegun;
        Texture latest;
        Texture stored;
        bool isStored = false; ///< By this run of the view.
    };

    void decideConditions();
    void visitCells(std::uint64_t run);
    void decideRegions();
    [[nodiscard]] bool isUpToDate(plan::RegionId region, const plan::DrawsGlobal& draws);
    /// Later views of this frame will take these cells as they are, unless all the steps that write them were off.
    void claim(const plan::DrawsGlobal& draws, std::span<const plan::CellId> cells);
    /// Otherwise its compositor is off, and it is left alone.
    [[nodiscard]] bool isInUse(plan::CellId cell) const { return runs_[graph_.cells[cell].owner]; }
    [[nodiscard]] bool drawnByAnother(plan::GlobalId global) const;
    void prepareCells(Gpu& gpu, bool reversedDepth);
    /// The size of what this frame would store in it.
    [[nodiscard]] Extent pictureOf(plan::CellId id) const;
    void findTextures(plan::CellId id);
    void findDemand();
    void store(plan::CellId cell, plan::RegionId region);

    const plan::Plan& plan_;
    const plan::Graph& graph_;
    std::uint64_t frame_ = 0;
    Table<plan::RegionId, bool> runs_;
    Table<plan::RegionId, bool> begun_; // A step in it has begun to draw.
    Table<plan::RegionId, std::uint64_t> stamps_;
    OnceDecider onceSteps_{graph_, registers, bound};
    Table<plan::CellId, bool> written_;
    Table<plan::CellId, Textures> textures_;
    plan::Demand demand_;
};

} // namespace lacquer::render
