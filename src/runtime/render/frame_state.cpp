#include "render/frame_state.hpp"

namespace lacquer::render {

using plan::CellId, plan::RegionId, plan::Role;

void FrameState::begin(Gpu& gpu, std::uint64_t frame, std::uint64_t run, bool reversedDepth) {
    frame_ = frame;
    begun_.assign(graph_.regions.size(), false);
    decideConditions();
    visitCells(run);
    onceSteps_.decide(runs_, frame);
    decideRegions();
    prepareCells(gpu, reversedDepth);
    findDemand();
}

// A first answer, by the conditions alone. It is final for the regions that own cells.
void FrameState::decideConditions() {
    runs_.assign(graph_.regions.size(), true);
    for (const RegionId id : graph_.regions.ids()) {
        const plan::Region& region = graph_.regions[id];
        const plan::If* given = std::get_if<plan::If>(&region.when);
        runs_[id] = runs_[region.parent] && (!given || registers.holds(graph_, *given));
    }
}

void FrameState::visitCells(std::uint64_t run) {
    for (const CellId id : graph_.cells.ids()) {
        const plan::Cell& cell = graph_.cells[id];
        // History is scaled as it is loaded. What a `once` step has kept is drawn again for each size.
        std::uint64_t shape = cell.shape;
        if (cell.key.role == Role::Kept && graph_.elastic.contains(cell.sizeClass)) mixIn(shape, pictureOf(id));
        if (isInUse(id))
            bound.cells[id]->visit(cell, shape, run);
        else if (resized && std::holds_alternative<plan::OfUse>(cell.key.owner))
            bound.cells[id]->release();
    }
    resized = false;
    std::erase_if(bound.outdated, [this](const BoundCells::Outdated& each) {
        if (const auto state = each.state.lock(); state && runs_[each.onceThisRuns]) state->release();
        return runs_[each.onceThisRuns];
    });
}

bool FrameState::isUpToDate(RegionId region, const plan::DrawsGlobal& draws) {
    if (!draws.copies) return false;
    const CellState& kept = *bound.cells[std::get<plan::Once>(graph_.regions[*draws.copies].when).cells[0]];
    if (!runs_[*draws.copies] && !kept.written()) return false;
    // Views may copy the cells of different steps. The frame in which those were drawn tells their versions apart.
    std::uint64_t& stamp = stamps_[region];
    mixIn(stamp, reinterpret_cast<std::uintptr_t>(&kept));
    mixIn(stamp, runs_[*draws.copies] ? frame_ : kept.storedIn());
    return std::ranges::all_of(draws.cells, [&](CellId cell) { return bound.cells[cell]->hasStamp(stamp); });
}

void FrameState::claim(const plan::DrawsGlobal& draws, std::span<const CellId> cells) {
    if (std::ranges::none_of(draws.writers, [this](RegionId writer) { return runs(writer); })) return;
    for (const CellId cell : cells) bound.cells[cell]->drawnIn = frame_;
    bound.globals[draws.global]->drawnIn = frame_;
    bound.globals[draws.global]->drawnBy = this;
}

bool FrameState::drawnByAnother(plan::GlobalId global) const { return bound.globals[global]->drawnIn == frame_; }

void FrameState::decideRegions() {
    stamps_.assign(graph_.regions.size(), 0);
    for (const RegionId id : graph_.regions.ids()) {
        const plan::Region& region = graph_.regions[id];
        bool runs = runs_[id] && runs_[region.parent];
        if (std::holds_alternative<plan::Once>(region.when)) {
            runs &= onceSteps_.runs(id);
            stamps_[id] = onceSteps_.stamp(id);
        }
        if (const auto* draws = std::get_if<plan::DrawsGlobal>(&region.when)) {
            runs &= !drawnByAnother(draws->global);
            if (runs && isUpToDate(id, *draws)) {
                claim(*draws, draws->cells);
                runs = false;
            }
        }
        runs_[id] = runs;
    }
}

void FrameState::prepareCells(Gpu& gpu, bool reversedDepth) {
    textures_.assign(graph_.cells.size(), {});
    for (const CellId id : graph_.cells.ids()) {
        if (!isInUse(id)) continue;
        const plan::Cell& cell = graph_.cells[id];
        CellState& state = *bound.cells[id];
        plan::CellUse use = plan_.cellUses[id];
        // The view that draws a global target may be only half way through it.
        use.loaded |= cell.key.role == Role::Shared && use.drawn;
        state.prepare(gpu, cell, use, reversedDepth);
        findTextures(id);
    }
    for (const auto& [size, rule] : graph_.elastic) {
        const auto* load = std::get_if<plan::Load>(&rule.base);
        if (!load) continue;
        registers.storedSizes.resize(static_cast<std::size_t>(graph_.elastic.rbegin()->first) + 1);
        const bool isLoaded = isInUse(load->cell) && plan_.cellUses[load->cell].loaded;
        registers.storedSizes[static_cast<std::size_t>(size)] =
            isLoaded ? bound.cells[load->cell]->pictureAtAge(load->age) : rule.room;
    }
}

Extent FrameState::pictureOf(CellId id) const {
    const plan::Cell& cell = graph_.cells[id];
    return cell.desc ? registers.sizeOf(graph_, cell.sizeClass, cell.desc->size) : Extent{};
}

void FrameState::findTextures(CellId id) {
    const CellState& state = *bound.cells[id];
    const bool hasSwapped = state.drawnIn == frame_ && graph_.cells[id].keepsFrameStart;
    textures_[id] = {hasSwapped ? state.second() : state.texture(), state.texture(),
                     plan_.cellUses[id].swapped ? state.second() : state.texture()};
}

void FrameState::findDemand() {
    written_.assign(graph_.cells.size(), false);
    for (const plan::Store& store : graph_.stores) {
        const plan::Cell& cell = graph_.cells[store.cell];
        const CellState& state = *bound.cells[store.cell];
        written_[store.cell] = state.written() || cell.key.role == Role::Shared;
        if (cell.holdsResult() && !runs_[store.region]) textures_[store.cell].stored = state.texture();
    }
    demand_.find(plan_, runs_, written_);
}

void FrameState::reconsider() {
    if (graph_.globals.empty()) return;
    bool changed = false;
    for (const RegionId id : graph_.regions.ids()) {
        const plan::Region& region = graph_.regions[id];
        const auto* draws = std::get_if<plan::DrawsGlobal>(&region.when);
        const bool overtaken = draws && drawnByAnother(draws->global) && bound.globals[draws->global]->drawnBy != this;
        if (!runs_[id]) continue;
        // A view whose steps are all off draws it for no one, but still leaves its copy, and so swaps the textures.
        for (const CellId cell : draws ? std::span(draws->cells) : std::span<const CellId>{})
            if (isInUse(cell) && (overtaken || !textures_[cell].isStored)) findTextures(cell);
        if (!overtaken && runs_[region.parent]) continue;
        runs_[id] = false;
        changed = true;
    }
    if (changed) findDemand();
}

void FrameState::store(CellId cell, RegionId region) {
    bound.cells[cell]->store(plan_.cellUses[cell], stamps_[region], frame_, pictureOf(cell));
    textures_[cell].isStored = true;
    onceSteps_.settle(region);
    const auto* draws = std::get_if<plan::DrawsGlobal>(&graph_.regions[region].when);
    if (!draws) return;
    claim(*draws, {&cell, 1});
    // What a `once` step drew into the target's history counts from now, whatever becomes of the frame.
    for (const RegionId writer : draws->writers)
        if (const auto* once = std::get_if<plan::Once>(&graph_.regions[writer].when);
            once && !once->globals.empty() && runs_[writer])
            store(once->cells.back(), writer);
}

void FrameState::beforePass(const plan::Pass& pass) {
    if (const plan::Node& node = plan_.root(pass); node.step)
        for (RegionId region = node.region; region != RegionId::Always; region = graph_.regions[region].parent)
            begun_[region] = true;
    for (const plan::Attachment& each : pass.attachments) {
        const plan::Home home = plan_.homes[each.value];
        if (each.use != plan::Attachment::Use::Tested && home.kind == plan::Home::Kind::CellStored &&
            graph_.cells[home.cell()].key.role == Role::Kept)
            bound.cells[home.cell()]->clear();
    }
}

void FrameState::afterPass(const plan::Pass& pass) {
    const RegionId region = plan_.root(pass).region;
    for (const plan::Attachment& each : pass.attachments) {
        const std::optional<CellId> cell = graph_[each.value].cell;
        if (!cell || each.use == plan::Attachment::Use::Tested) continue;
        const plan::Cell& described = graph_.cells[*cell];
        if (described.key.role == Role::Exposed) store(*cell, RegionId::Always);
        if (described.holdsResult() && runs_[region]) store(*cell, region);
    }
}

void FrameState::finish() {
    for (const auto& [cell, value, region] : graph_.stores)
        if (runs_[region] && (graph_.cells[cell].key.role == Role::History || !graph_.cells[cell].desc))
            store(cell, region);
    for (const plan::Instance& instance : graph_.instances)
        for (const auto& [target, seen] : instance.history)
            if (isInUse(seen)) bound.cells[seen]->store({}, bound.cells[target]->bornIn(), frame_);
    onceSteps_.recordRuns();
}

void FrameState::abandon() {
    const auto isStored = [this](CellId cell) { return textures_[cell].isStored; };
    for (const RegionId id : graph_.regions.ids()) {
        const auto* once = std::get_if<plan::Once>(&graph_.regions[id].when);
        if (!once || !begun_[id] || !once->seeds.empty() || std::ranges::all_of(once->cells, isStored)) continue;
        for (const CellId cell : once->cells) bound.cells[cell]->clear();
    }
    onceSteps_.recordRuns();
}

bool FrameState::historyValid(plan::InstanceId id) const {
    return std::ranges::all_of(graph_.instances[id].history, [this](const plan::Instance::History& history) {
        return bound.cells[history.seen]->hasStamp(bound.cells[history.target]->bornIn());
    });
}

Texture FrameState::texture(plan::Home home) const {
    const CellId cell = home.cell();
    assert(isInUse(cell));
    if (home.kind == plan::Home::Kind::CellStored) return textures_[cell].stored;
    if (home.age > 1) return bound.cells[cell]->atAge(home.age);
    if (home.kind == plan::Home::Kind::CellAsBegun) return textures_[cell].asBegun;
    return plan_.cellUses[cell].drawn ? textures_[cell].latest : bound.cells[cell]->texture();
}

} // namespace lacquer::render
