#include "render/once_decider.hpp"

namespace lacquer::render {

using plan::CellId, plan::Once, plan::RecipeId, plan::RegionId;

void OnceDecider::decide(const Table<RegionId, bool>& allowed, std::uint64_t frame) {
    frame_ = frame;
    stampRecipes();
    regions_.assign(graph_.regions.size(), {});
    for (const RegionId id : graph_.regions.ids())
        if (const Once* once = std::get_if<Once>(&graph_.regions[id].when)) regions_[id] = byStamp(*once, allowed[id]);
    // Each of these rules may give the other more to do.
    for (bool changed = true; changed;) {
        followEarlierSteps();
        changed = redrawSeedsTogether();
    }
    for (const RegionId id : graph_.regions.ids())
        if (regions_[id].state == State::Done) settle(id);
}

void OnceDecider::settle(RegionId region) const {
    const Once* once = std::get_if<Once>(&graph_.regions[region].when);
    if (once && !once->globals.empty()) bound_.cells[once->cells.front()]->drawnIn = frame_;
}

void OnceDecider::stampRecipes() {
    recipes_.assign(graph_.recipes.size(), {});
    for (const RecipeId id : graph_.recipes.ids()) {
        const plan::Recipe& recipe = graph_.recipes[id];
        std::uint64_t& stamp = recipes_[id].stamp = recipe.hash;
        for (const std::size_t watched : recipe.registers) mixIn(stamp, registers_.values[watched]);
        for (const RecipeId input : recipe.inputs) mixIn(stamp, recipes_[input].stamp);
    }
}

OnceDecider::OfRegion OnceDecider::byStamp(const Once& once, bool allowed) const {
    OfRegion result{.stamp = recipes_[once.recipe].stamp, .lastRun = lastStore(once)};
    if (!allowed || once.cells.empty()) return result;

    CellState& last = *bound_.cells[once.cells.back()];
    if (!once.globals.empty()) {
        const CellState& first = *bound_.cells[once.cells.front()];
        const auto isDrawn = [this](plan::GlobalId global) { return bound_.globals[global]->drawnIn == frame_; };
        // If an earlier view has just drawn it into history, this one does the same to its own copy of that.
        if (!once.seeds.empty() && last.storedIn() == frame_) return {State::Due, last.stamp(), frame_};
        if (first.drawnIn == frame_ || std::ranges::all_of(once.globals, isDrawn)) return result;
    }
    const auto hasStamp = [&](CellId cell) { return bound_.cells[cell]->hasStamp(result.stamp); };
    const auto isNewer = [&](CellId seeded) { return bound_.cells[seeded]->bornIn() > last.storedInRun(); };
    if (std::ranges::all_of(once.cells, hasStamp) && std::ranges::none_of(once.seeds, isNewer))
        result.state = State::Done;
    else
        result.state = last.written() ? State::DueAgain : State::Due;
    return result;
}

bool OnceDecider::runAgain(RegionId region) {
    if (regions_[region].state != State::Done) return false;
    regions_[region].state = State::DueAgain;
    return true;
}

std::uint64_t OnceDecider::lastStore(const Once& once) const {
    std::uint64_t last = 0;
    for (const CellId cell : once.cells) last = std::max(last, bound_.cells[cell]->storedIn());
    return last;
}

std::uint64_t OnceDecider::lastRunWithin(const plan::Recipe& recipe) const {
    std::uint64_t last = bound_.cells[*recipe.lastRun]->storedIn();
    for (const RegionId each : recipe.onceSteps)
        last = std::max(last, lastStore(std::get<Once>(graph_.regions[each].when)));
    return last;
}

void OnceDecider::recordRuns() const {
    for (const plan::Recipe& recipe : graph_.recipes)
        if (recipe.lastRun) bound_.cells[*recipe.lastRun]->store({}, 0, lastRunWithin(recipe));
}

void OnceDecider::noteRuns(RecipeId id) {
    const plan::Recipe& recipe = graph_.recipes[id];
    std::uint64_t& lastRun = recipes_[id].lastRun;
    if (recipe.lastRun)
        lastRun = std::ranges::any_of(recipe.onceSteps, [this](RegionId each) { return runs(each); })
                      ? frame_
                      : lastRunWithin(recipe);
    for (const RecipeId input : recipe.inputs) lastRun = std::max(lastRun, recipes_[input].lastRun);
}

// A step runs again if one that it is made from has run since. The regions in its recipe come before its own, so they
// are decided by the time that it is.
void OnceDecider::followEarlierSteps() {
    int noted = 0;
    const auto noteUpTo = [&](int end) {
        for (; noted < end; ++noted) noteRuns(static_cast<RecipeId>(noted));
    };
    for (const RegionId id : graph_.regions.ids()) {
        const Once* once = std::get_if<Once>(&graph_.regions[id].when);
        if (!once) continue;
        noteUpTo(static_cast<int>(once->recipe) + 1);
        if (recipes_[once->recipe].lastRun > regions_[id].lastRun) runAgain(id);
    }
    noteUpTo(static_cast<int>(graph_.recipes.size()));
}

// Backward to the seeds that one which runs again draws over, then forward to the others that draw over those.
bool OnceDecider::redrawSeedsTogether() {
    bool changed = false;
    for (const RegionId id : std::views::reverse(graph_.regions.ids()))
        if (regions_[id].state == State::DueAgain)
            for (const RegionId earlier : std::get<Once>(graph_.regions[id].when).over) changed |= runAgain(earlier);
    const auto runsAgain = [this](RegionId id) { return regions_[id].state == State::DueAgain; };
    for (const RegionId id : graph_.regions.ids())
        if (regions_[id].state == State::Done &&
            std::ranges::any_of(std::get<Once>(graph_.regions[id].when).over, runsAgain))
            changed |= runAgain(id);
    return changed;
}

} // namespace lacquer::render
