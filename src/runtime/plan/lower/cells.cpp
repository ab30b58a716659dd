// Targets that outlive the frame: those with history, global ones, and those that the host has exposed.

#include "base/archive.hpp"
#include "base/errors.hpp"
#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

void addPartCells(Lowering& in, TargetState& target, const Owner& owner, Role role, std::uint64_t shape,
                  RegionId region) {
    for (int part = 0; part < std::ssize(target.parts); ++part)
        target.cells.push_back(
            in.graph.cells.add({{owner, role, target.name, part}, partLike(in, target, part).desc, shape, region}));
}

// The view's own copy begins. Until now, the chain has read what the last view to draw it left.
void startGlobal(Graph& graph, const model::Target& declared, TargetState& target) {
    target.global->started = true;
    target.history = declared.history;
    target.start = declared.history ? std::optional(Load::When::FrameBegan) : std::nullopt;
    std::ranges::fill(target.parts, ValueId::None);
    for (const CellId cell : target.cells) graph.cells[cell].keepsFrameStart = declared.history;
}

// The `once` step for all views whose kept results are all that the target holds, if there is one.
std::optional<RegionId> keeperOf(const Graph& graph, const TargetState& target) {
    std::set<RegionId> regions;
    for (const ValueId part : target.parts) {
        if (part == ValueId::None && !target.start) continue;
        if (part == ValueId::None || !graph[part].cell) return std::nullopt;
        regions.insert(graph.producer(part)->region);
    }
    return regions.size() == 1 && graph.regions[*regions.begin()].global() ? std::optional(*regions.begin())
                                                                           : std::nullopt;
}

// From here on the chain reads the shared cells, whichever view has filled them.
void share(Lowering& in, TargetState& target) {
    Graph& graph = in.graph;
    const RegionId region = graph.addRegion(RegionId::Always, DrawsGlobal{target.global->id, target.global->writers,
                                                                          target.cells, keeperOf(graph, target)});
    for (int part = 0; part < std::ssize(target.parts); ++part) {
        const ValueId own = current(in, target, part);
        const ValueId shared = target.parts[part] = in.build.move(own, graph[own], region);
        graph[shared].cell = target.cells[part];
        graph.stores.push_back({target.cells[part], shared, region});
    }
}

} // namespace

void addCells(Run& run, const model::Target& declared, TargetState& target) {
    Lowering& in = run.in;
    if (declared.scope == Scope::Global) {
        target.global = {in.graph.globals.add({target.name, target.whole(), declared.where})};
        target.start = Load::When::Latest;
        addPartCells(in, target, OfGlobal{target.name}, Role::Shared, fingerprint(target.whole()), RegionId::Always);
    } else if (declared.history) {
        target.history = true;
        if (declared.historyIsRead || (!run.nested() && run.use.exposed.contains(target.name)))
            target.start = Load::When::FrameBegan;
        const bool reversed = target.like.isDepth() && in.view.shape.reversedDepth;
        addPartCells(in, target, run.owner, Role::History, fingerprint(target.whole(), target.start, reversed),
                     run.region);
    }
}

void joinTarget(Run& run, const model::Target& declared, TargetState& target, const TextureDesc& described) {
    Graph& graph = run.in.graph;
    if (described != target.whole()) {
        run.in.diagnostics.push_back({declared.where, globalsDiffer(target.name, described, target.whole())});
        throwErrors(run.in.diagnostics);
    }
    if (target.global && declared.written && !target.global->started) startGlobal(graph, declared, target);
    for (const CellId cell : target.cells) graph.cells[cell].owner = graph.around(graph.cells[cell].owner, run.region);
    if (declared.history && !target.cells.empty()) graph.instances[run.instance].history.push_back(target.cells[0]);
}

void storeHistory(Lowering& in, TargetState& target) {
    for (std::size_t part = 0; part < target.cells.size(); ++part) {
        const CellId cell = target.cells[part];
        in.graph.stores.push_back(
            {cell, target.start ? target.parts[part] : ValueId::None, in.graph.cells[cell].owner});
    }
}

void noteGlobalWrites(Run& run, const Step& step) {
    std::set<TargetState*> seen;
    for (const Ref& ref : step.attached()) {
        TargetState& target = *run.targets[ref.target];
        const bool onlyTested = &ref == &step.depth && !step.changesDepthTarget(run.bind(step));
        if (!target.global || onlyTested || !seen.insert(&target).second) continue;
        const auto inAll = run.in.writingSteps.find(target.name);
        if (++target.global->writingSteps == (inAll == run.in.writingSteps.end() ? 0 : inAll->second))
            share(run.in, target);
    }
}

void storeExposed(Run& run) {
    Graph& graph = run.in.graph;
    for (const std::string& name : run.use.exposed) {
        const int index = indexOf(run.technique->targets, name);
        if (index < 0) continue; // Another technique has it.
        const ValueId value = run.in.build.resolved(whole(run.in, stateOf(run, {.target = index})));
        const TextureDesc desc = graph[value].desc;
        const CellId cell = graph.cells.add({.key = {run.owner, Role::Exposed, name},
                                             .desc = desc,
                                             .shape = fingerprint(desc),
                                             .space = run.technique->targets[index].space});
        graph.stores.push_back({cell, value});
    }
}

} // namespace lacquer::plan::lowering
