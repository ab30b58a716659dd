#pragma once

// What the cells of plans hold, from frame to frame and from plan to plan.

#include "plan/plan.hpp"
#include "render/gpu.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {

/// Makes a stamp depend on one more number.
template <class Number>
void mixIn(std::uint64_t& stamp, Number number) {
    stamp = hashBytes(&number, sizeof number, stamp + 1);
}

/// One cell's pixels and stamp, and the only record of whether it has been written.
class CellState {
public:
    /// In each run of a view that may use it. It is as new if it had another shape, or if steps want pixels that were
    /// not kept.
    void visit(const plan::Cell& cell, std::uint64_t shape, std::uint64_t run);
    /// It is as new, and has no textures.
    void release();
    /// It is unwritten, and loads as blank. It keeps its two textures.
    void clear();
    /// It keeps its pixels, but no stamp is its own.
    void expire() { stamp_.reset(); }
    /// Gets the textures that a plan needs. If it is to be read, and holds nothing, it is made blank.
    void prepare(Gpu& gpu, const plan::Cell& cell, plan::CellUse use, bool reversedDepth);
    /// `drawn` tells where its new pixels are, if it has any, and `picture` how much of the texture they fill.
    void store(plan::CellUse drawn, std::uint64_t stamp, std::uint64_t frame, Extent picture = {});

    [[nodiscard]] bool written() const { return storedIn_ != 0; }
    /// The last frame that stored it, or 0.
    [[nodiscard]] std::uint64_t storedIn() const { return storedIn_; }
    /// The last run of a view that visited it before that store. It compares with `bornIn`.
    [[nodiscard]] std::uint64_t storedInRun() const { return storedInRun_; }
    [[nodiscard]] std::uint64_t stamp() const { return stamp_.value_or(0); }
    [[nodiscard]] bool hasStamp(std::uint64_t stamp) const { return written() && stamp_ == stamp; }
    /// The first run that visited it since it was new or cleared. A view may run several times in a frame.
    [[nodiscard]] std::uint64_t bornIn() const { return bornIn_; }

    /// Id 0 if it has none.
    [[nodiscard]] Texture texture() const;
    /// What the store so many before the next one left. 1 is `texture()`.
    [[nodiscard]] Texture atAge(int age) const { return age == 1 ? texture() : older_[age - 2].texture(); }
    [[nodiscard]] Extent pictureAtAge(int age) const { return pictures_[age - 1]; }
    /// Where a store that swaps is drawn. After that store, it holds what the cell held before.
    [[nodiscard]] Texture second() const { return second_ ? second_.texture() : texture(); }

    /// The last frame in which a view drew it, or decided not to, for all views.
    std::uint64_t drawnIn = 0;

private:
    gl::Pool::Lease first_;
    gl::Pool::Lease second_;
    std::vector<gl::Pool::Lease> older_; // From age 2 on.
    std::vector<Extent> pictures_;       // From age 1 on.
    Space space_ = Space::Data;
    bool hasPixels_ = false;
    plan::KeptFor keptFor_ = plan::KeptFor::Steps;
    std::uint64_t storedIn_ = 0;
    std::optional<std::uint64_t> stamp_;
    std::uint64_t shape_ = 0;
    std::uint64_t bornIn_ = 0;
    std::uint64_t visitedIn_ = 0;
    std::uint64_t storedInRun_ = 0;
};

using CellMap = std::map<plan::CellKey, std::shared_ptr<CellState>>;

/// What all views share of one global target. It goes when, as a frame begins or ends, no view's active plan declares
/// it.
struct GlobalTarget {
    CellMap cells;
    TextureDesc desc{};
    bool reversedDepth = false;
    std::optional<bool> history{}; ///< As the views of that frame that write it have it.
    std::uint64_t describedIn = 0; ///< A frame.
    std::uint64_t drawnIn = 0;
    const void* drawnBy = nullptr;
};

using GlobalTargets = std::map<std::string, std::shared_ptr<GlobalTarget>>;

/// The states of an active plan's cells and global targets.
struct BoundCells {
    Table<plan::CellId, std::shared_ptr<CellState>> cells;
    Table<plan::GlobalId, std::shared_ptr<GlobalTarget>> globals;

    /// A cell that its compositor has no more. While the time keeps that compositor off, the cell stays as it is.
    struct Outdated {
        std::weak_ptr<CellState> state;
        plan::RegionId onceThisRuns;
    };
    std::vector<Outdated> outdated;

    /// Has the plan agree with the other views of this frame about each global target. Throws Error if it does not.
    void describeGlobals(const plan::Graph& graph, std::uint64_t frame) const;
};

/// The cells of one view's uses. They outlive plans, and wait for steps that are off.
class ViewCells {
public:
    /// What belongs to a target or a step that a compositor of the plan has no more is dropped.
    [[nodiscard]] BoundCells bind(const plan::Graph& graph, GlobalTargets& globals);

    void forget(std::uint64_t use);
    /// History starts afresh, and `once` steps run again.
    void resetHistory();
    /// `once` steps run again, and what no plan is bound to goes.
    void resized();
    /// Id 0 until it has been written.
    [[nodiscard]] Texture exposed(std::uint64_t use, std::string_view target) const;

private:
    void dropOutdated(const plan::Graph& graph, BoundCells& bound);

    CellMap cells_;
};

} // namespace lacquer::render
