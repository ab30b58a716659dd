#include "render/cells.hpp"

#include "plan/check/rules.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {

using plan::Role;

namespace {

// `path` is a step's key, which its rounds and the steps within it may follow.
bool startsWithStep(std::string_view path, const plan::Instance& instance) {
    for (std::size_t end = path.find_first_of("#/");; end = path.find_first_of("#/", end + 1)) {
        if (instance.keepers.contains(std::string(path.substr(0, end)))) return true;
        if (end == std::string_view::npos) return false;
    }
}

} // namespace

void CellState::visit(const plan::Cell& cell, std::uint64_t shape, std::uint64_t run) {
    if (shape != shape_ || (cell.keptFor == plan::KeptFor::Steps && keptFor_ == plan::KeptFor::Nobody)) release();
    shape_ = shape;
    keptFor_ = cell.keptFor;
    if (keptFor_ == plan::KeptFor::Nobody) hasPixels_ = false;
    if (bornIn_ == 0) bornIn_ = run;
    visitedIn_ = run;
}

// Its list keeps its memory, as a dynamic scale may do this in every frame.
void CellState::release() {
    std::vector<Extent> pictures = std::move(pictures_);
    *this = {};
    pictures.clear();
    pictures_ = std::move(pictures);
}

void CellState::clear() {
    hasPixels_ = false;
    older_.clear();
    storedIn_ = 0;
    bornIn_ = 0;
}

void CellState::prepare(Gpu& gpu, const plan::Cell& cell, plan::CellUse use, bool reversedDepth) {
    while (std::ssize(older_) > use.older) older_.pop_back();
    while (std::ssize(older_) < use.older)
        gpu.blank(older_.emplace_back(gpu.pool.acquire(*cell.desc, cell.key.target)).texture(), reversedDepth);
    if (use.textures() == 0) return;
    pictures_.resize(older_.size() + 1, cell.desc->size);
    space_ = cell.space;
    if (!first_) first_ = gpu.pool.acquire(*cell.desc, cell.key.target);
    if (use.swapped && !second_) second_ = gpu.pool.acquire(*cell.desc, cell.key.target);
    if (use.loaded && !std::exchange(hasPixels_, true)) gpu.blank(first_.texture(), reversedDepth);
}

void CellState::store(plan::CellUse drawn, std::uint64_t stamp, std::uint64_t frame, Extent picture) {
    if (drawn.swapped)
        std::swap(first_, second_);
    else if (drawn.drawn)
        second_ = {}; // It is not what the cell held before.
    // Each frame moves on by one, and the oldest one's texture is the next to be drawn.
    for (gl::Pool::Lease& older : older_) std::swap(second_, older);
    if (drawn.drawn)
        for (Extent& each : pictures_) std::swap(picture, each);
    hasPixels_ |= drawn.drawn;
    stamp_ = stamp;
    storedIn_ = frame;
    storedInRun_ = visitedIn_;
}

Texture CellState::texture() const {
    Texture result = first_ ? first_.texture() : Texture{};
    result.space = space_;
    return result;
}

void BoundCells::describeGlobals(const plan::Graph& graph, std::uint64_t frame) const {
    for (const plan::GlobalId id : graph.globals.ids()) {
        const auto& [name, desc, where, history, reversedDepth] = graph.globals[id];
        GlobalTarget& target = *globals[id];
        if (!desc) continue;
        if (*desc == target.desc && reversedDepth != target.reversedDepth && target.describedIn == frame)
            throw Error(Error::Cause::InvalidFile,
                        "the global target " + quote(name) +
                            " holds depth, and only one of two views that share it has 'reversedDepth'",
                        where);
        if (*desc != target.desc || reversedDepth != target.reversedDepth) {
            if (target.describedIn == frame)
                throw Error(Error::Cause::InvalidFile, plan::globalsDiffer(name, *desc, target.desc), where);
            for (const auto& entry : target.cells) entry.second->release();
        }
        if (target.describedIn != frame) target.history.reset();
        if (history && target.history && history != target.history)
            throw Error(Error::Cause::InvalidFile,
                        "the global target " + quote(name) +
                            " has 'history' in only one of two views that write it; all must describe it alike",
                        where);
        if (history) target.history = history;
        target.desc = *desc;
        target.reversedDepth = reversedDepth;
        target.describedIn = frame;
    }
}

BoundCells ViewCells::bind(const plan::Graph& graph, GlobalTargets& globals) {
    BoundCells bound;
    for (const plan::Global& global : graph.globals) {
        std::shared_ptr<GlobalTarget>& target = globals[global.name];
        if (!target) target = std::make_shared<GlobalTarget>();
        bound.globals.add(target);
    }
    CellMap ofPlan;
    for (const plan::Cell& cell : graph.cells) {
        CellMap* owner = std::holds_alternative<plan::OfUse>(cell.key.owner) ? &cells_ : &ofPlan;
        if (const auto* global = std::get_if<plan::OfGlobal>(&cell.key.owner)) owner = &globals[global->name]->cells;
        std::shared_ptr<CellState>& state = (*owner)[cell.key];
        if (!state) state = std::make_shared<CellState>();
        bound.cells.add(state);
    }

    dropOutdated(graph, bound);
    return bound;
}

// A cell that the plan lacks may be waiting for a step or a round that is off. It goes only if none could want it
// again.
void ViewCells::dropOutdated(const plan::Graph& graph, BoundCells& bound) {
    std::set<const CellState*> inPlan;
    for (const auto& state : bound.cells) inPlan.insert(state.get());
    std::set<std::pair<plan::Owner, std::string>> plannedOnceSteps;
    for (const plan::Cell& cell : graph.cells)
        if (cell.key.role == Role::Kept) plannedOnceSteps.emplace(cell.key.owner, cell.key.step);

    for (const plan::Instance& instance : graph.instances) {
        const auto isOutdated = [&](const plan::CellKey& key, std::string_view below) {
            if (!below.empty()) return below.starts_with('/') && !startsWithStep(below.substr(1), instance);
            if (key.role != Role::Kept) return key.role == Role::History || key.role == Role::HistorySeen;
            return !startsWithStep(key.step, instance) || plannedOnceSteps.contains({key.owner, key.step});
        };
        for (auto entry = cells_.lower_bound({instance.owner}); entry != cells_.end();) {
            const auto& [use, path] = std::get<plan::OfUse>(entry->first.owner);
            if (use != instance.owner.use || !path.starts_with(instance.owner.path)) break;
            const bool goes = !inPlan.contains(entry->second.get()) &&
                              isOutdated(entry->first, std::string_view(path).substr(instance.owner.path.size()));
            const bool waits = instance.region != plan::RegionId::Always;
            if (goes && waits) bound.outdated.push_back({entry->second, instance.region});
            entry = goes && !waits ? cells_.erase(entry) : std::next(entry);
        }
    }
}

void ViewCells::forget(std::uint64_t use) {
    cells_.erase(cells_.lower_bound({plan::OfUse{use}}), cells_.lower_bound({plan::OfUse{use + 1}}));
}

void ViewCells::resetHistory() {
    for (const auto& [key, state] : cells_) {
        if (key.role == Role::History) state->clear();
        if (key.role == Role::Kept) state->expire();
    }
}

void ViewCells::resized() {
    std::erase_if(cells_, [](const auto& entry) { return entry.second.use_count() == 1; });
    for (const auto& [key, state] : cells_)
        if (key.role == Role::Kept) state->expire();
}

Texture ViewCells::exposed(std::uint64_t use, std::string_view target) const {
    // A search by name would copy it, and hosts ask in every frame.
    for (auto entry = cells_.lower_bound({plan::OfUse{use}, Role::Exposed}); entry != cells_.end(); ++entry) {
        const auto& [key, state] = *entry;
        if (key.role != Role::Exposed || std::get<plan::OfUse>(key.owner).use != use) break;
        if (key.target == target && state->written()) return state->texture();
    }
    return {};
}

} // namespace lacquer::render
