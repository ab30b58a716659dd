#pragma once

#include "plan/registers.hpp"
#include "render/cells.hpp"

namespace lacquer::render {

/// Decides which `Once` regions of a plan run in a frame. It is reused from frame to frame, and then allocates nothing.
class OnceDecider {
public:
    OnceDecider(const plan::Graph& graph, const plan::Registers& registers, const BoundCells& bound)
        : graph_(graph), registers_(registers), bound_(bound) {}

    /// `allowed` says which regions the conditions let run.
    void decide(const Table<plan::RegionId, bool>& allowed, std::uint64_t frame);

    /// If the region is a `once` step for all views, no other view decides about it in this frame. That must wait until
    /// it has run, since a callback before it may render a view that needs its results.
    void settle(plan::RegionId region) const;

    /// At the end of a frame, well or not: notes which steps have really run, for plans that lack their regions.
    void recordRuns() const;

    [[nodiscard]] bool runs(plan::RegionId region) const { return regions_[region].state >= State::Due; }
    /// For the region's cells, if it runs.
    [[nodiscard]] std::uint64_t stamp(plan::RegionId region) const { return regions_[region].stamp; }

private:
    enum class State : std::uint8_t {
        Barred, ///< A condition, or another view, keeps it from running.
        Done,
        Due,
        DueAgain, ///< It has run before.
    };
    struct OfRegion {
        State state = State::Barred;
        std::uint64_t stamp = 0;
        std::uint64_t lastRun = 0; ///< A frame before this one, or this one if another view has run it.
    };
    struct OfRecipe {
        std::uint64_t stamp = 0;
        std::uint64_t lastRun = 0; ///< The last frame, up to this one, in which a `once` step behind it runs.
    };

    void stampRecipes();
    [[nodiscard]] OfRegion byStamp(const plan::Once& once, bool allowed) const;
    [[nodiscard]] std::uint64_t lastStore(const plan::Once& once) const;
    /// Of the `once` steps that its step is or holds. It must have a `lastRun` cell.
    [[nodiscard]] std::uint64_t lastRunWithin(const plan::Recipe& recipe) const;
    void noteRuns(plan::RecipeId id);
    void followEarlierSteps();
    bool redrawSeedsTogether();
    bool runAgain(plan::RegionId region);

    const plan::Graph& graph_;
    const plan::Registers& registers_;
    const BoundCells& bound_;
    std::uint64_t frame_ = 0;
    Table<plan::RegionId, OfRegion> regions_;
    Table<plan::RecipeId, OfRecipe> recipes_;
};

} // namespace lacquer::render
