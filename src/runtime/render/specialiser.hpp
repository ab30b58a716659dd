#pragma once

#include "render/engine.hpp"

namespace lacquer::render {

struct Prepared;

/// Decides when a general plan gets a specialised one, has that made, and says when it can take over.
class Specialiser {
public:
    /// Lowers the view's chain, and gives the work that is left, for these registers that keep changing.
    using Start = std::function<plan::Deferred(std::vector<std::size_t> changing)>;

    /// The specialised plan, if it is ready and holds for the general one's registers. Null otherwise.
    [[nodiscard]] std::shared_ptr<Prepared> ready(const Prepared& general) const;

    [[nodiscard]] bool lacksPlanFor(const Prepared& general) const { return !hasGivenUp_ && !ready(general); }
    /// A register that has ever changed between two frames stays a uniform.
    void makeAtOnce(const Prepared& general, const Start& start);
    /// Gives the ready plan its programs. If the driver refuses one, this gives false, and the general plan stays.
    [[nodiscard]] bool compile(Gpu& gpu);

    /// For each frame. It waits for nothing: planning runs on another thread, and compiling in the driver's. True if it
    /// is time for `planInBackground`.
    [[nodiscard]] bool advance(const Prepared& general, Engine& engine);
    void planInBackground(Engine& engine, const Start& start);

private:
    /// Runs `work`. After an Error the general plan stays, since it does the same.
    template <class Work>
    bool attempt(const Work& work);
    void noteChanges(const Prepared& general);
    /// Those that changed in that frame or since.
    [[nodiscard]] std::vector<std::size_t> changedSince(std::uint64_t frame) const;
    [[nodiscard]] bool isDue(const Prepared& general) const;
    void compileSome(const Prepared& general, Gpu& gpu);

    std::vector<double> seen_;             // The registers, as they last were.
    std::vector<std::uint64_t> changedIn_; // For each, a frame, or 0.
    std::uint64_t frames_ = 0;
    std::uint64_t waitingSince_ = 0;    // The frame in which it last began to plan, or lost its plan.
    std::vector<std::size_t> changing_; // As that plan was told.
    bool hasGivenUp_ = false;

    // A plan goes through these in turn.
    std::shared_future<plan::Plan> planning_;
    std::shared_ptr<Prepared> compiling_;
    std::size_t programsBegun_ = 0;
    std::shared_ptr<Prepared> ready_;
};

} // namespace lacquer::render
