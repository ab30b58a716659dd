// Targets that outlive the frame: those with history, global ones, and those that the host has exposed.

#include "base/archive.hpp"
#include "base/errors.hpp"
#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

void addPartCells(Lowering& in, TargetState& target, const Owner& owner, Role role, std::uint64_t shape,
                  RegionId region) {
    for (int part = 0; part < std::ssize(target.parts); ++part) {
        const ValueDesc like = partLike(in, target, part);
        target.cells.push_back(in.graph.cells.add({.key = {owner, role, target.name, part},
                                                   .desc = like.desc,
                                                   .shape = shape,
                                                   .owner = region,
                                                   .sizeClass = like.sizeClass}));
    }
}

// With the present constants, which may decide whether a shader writes its depth.
bool hasStepThatWrites(const Run& run, const model::Target& declared) {
    const auto names = [&](const Ref& ref) {
        return ref.target >= 0 && &run.technique->targets[ref.target] == &declared;
    };
    bool writes = false;
    model::forEachStep(run.technique->steps, [&](const Step& step) {
        writes |=
            std::ranges::any_of(step.targets, names) || (names(step.depth) && step.changesDepthTarget(run.bind(step)));
    });
    return writes;
}

// The view's own copy begins. Until now, the chain has read what the last view to draw it left.
void startGlobal(Graph& graph, const model::Target& declared, TargetState& target) {
    target.global->started = true;
    graph.globals[target.global->id].history = target.history = declared.history;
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

void countWritingStep(Lowering& in, TargetState& target) {
    if (!target.global->started) return;
    const int met = ++target.global->writingSteps;
    const auto inAll = in.writingSteps.find(target.name);
    if (inAll != in.writingSteps.end() && met == inAll->second) share(in, target);
}

ValueId exposedValue(Run& run, int index) {
    Builder& build = run.in.build;
    TargetState& target = stateOf(run, {.target = index});
    const ValueId value = stretched(run.in, build.resolved(whole(run.in, target)));
    // A texture of many parts cannot be moved into a cell as one, so the cell gets one of its own.
    if (!build.graph[value].desc.plain() && !target.isOnePart())
        return build.gather(target.gatheredParts, build.graph[value]);
    return build.graph.hostMayChange(value) ? build.move(value, build.graph[value]) : value;
}

// Gives the value's node a place right after its inputs, if no step made it and nothing else ties it to its place.
void moveUp(const Graph& graph, ValueId value, Table<NodeId, int>& places) {
    const Node* node = graph.producer(value);
    if (!node || node->step || node->region != RegionId::Always || node->is<Callback>()) return;
    int& place = places[std::get<NodeId>(graph[value].source)];
    int earliest = 0;
    Node::forEachInput(*node, [&](ValueId input) {
        moveUp(graph, input, places);
        if (graph.hostMayChange(input)) earliest = place;
        if (const auto* made = std::get_if<NodeId>(&graph[input].source)) earliest = std::max(earliest, places[*made]);
    });
    place = earliest;
}

} // namespace

void addCells(Run& run, const model::Target& declared, TargetState& target) {
    Lowering& in = run.in;
    if (declared.scope == Scope::Global) {
        const bool reversed = target.like.isDepth() && in.view.shape.reversedDepth;
        target.global = {in.graph.globals.add({target.name, target.whole(), declared.where, {}, reversed})};
        target.start = Load::When::Latest;
        addPartCells(in, target, OfGlobal{target.name}, Role::Shared, fingerprint(target.whole()), RegionId::Always);
    } else if (declared.history) {
        target.history = true;
        // An exposed target may be made from history that nothing else reads.
        const KeptFor unread = run.use.exposed.empty() ? KeptFor::Nobody : KeptFor::Host;
        const KeptFor keptFor = declared.historyIsRead ? KeptFor::Steps : unread;
        if (keptFor != KeptFor::Nobody) target.start = Load::When::FrameBegan;
        const bool reversed = target.like.isDepth() && in.view.shape.reversedDepth;
        addPartCells(in, target, run.owner, Role::History, fingerprint(target.whole(), reversed), run.region);
        for (const CellId cell : target.cells) {
            in.graph.cells[cell].oldestAge = declared.oldestAge;
            in.graph.cells[cell].keptFor = keptFor;
        }
    }
}

void joinTarget(Run& run, const model::Target& declared, TargetState& target, const TextureDesc& described) {
    Graph& graph = run.in.graph;
    if (described != target.whole()) {
        run.in.diagnostics.push_back({declared.where, globalsDiffer(target.name, described, target.whole())});
        throwErrors(run.in.diagnostics);
    }
    assert(declared.scope == Scope::Local || run.region == RegionId::Always);
    if (target.global && !target.global->started && hasStepThatWrites(run, declared))
        startGlobal(graph, declared, target);
    if (!(target.global ? declared.history : target.history)) return;
    const CellId seen = graph.cells.add({.key = {run.owner, Role::HistorySeen, target.name}, .owner = run.region});
    graph.instances[run.instance].history.push_back({target.cells[0], seen});
}

void storeHistory(Lowering& in, TargetState& target) {
    for (int part = 0; part < std::ssize(target.cells); ++part) {
        const CellId cell = target.cells[part];
        // A part that no step has touched grows older all the same.
        if (in.graph.cells[cell].oldestAge > 1) current(in, target, part);
        in.graph.stores.push_back(
            {cell, target.start ? target.parts[part] : ValueId::None, in.graph.cells[cell].owner});
    }
}

void noteGlobalWrites(Run& run, const Step& step) {
    std::vector<TargetState*> written;
    for (const Ref& ref : step.attached()) {
        TargetState* target = run.targets[ref.target];
        if (target->global && (&ref != &step.depth || step.changesDepthTarget(run.bind(step))) &&
            std::ranges::count(written, target) == 0)
            written.push_back(target);
    }
    for (TargetState* target : written) countWritingStep(run.in, *target);
}

void noteGlobalsOfUnused(Run& run, const model::Definition& unused) {
    for (const auto& [scope, name, written, supplied] : unused.shared)
        if (const auto found = run.in.shared.find({scope, name});
            scope == Scope::Global && written && found != run.in.shared.end())
            countWritingStep(run.in, *found->second);
}

void storeExposed(Run& run) {
    Graph& graph = run.in.graph;
    for (const std::string& name : run.use.exposed) {
        const int index = indexOf(run.technique->targets, name);
        // Another technique has it, or the host itself.
        if (index < 0 || run.technique->targets[index].isHostBuffer()) continue;
        const ValueId value = exposedValue(run, index);
        const TextureDesc desc = graph[value].desc;
        const CellId cell = graph.cells.add({.key = {run.owner, Role::Exposed, name},
                                             .desc = desc,
                                             .shape = fingerprint(desc),
                                             .space = run.spaceOf({.target = index})});
        graph.stores.push_back({cell, value});
    }
}

void assembleExposedEarly(Graph& graph) {
    Table<NodeId, int> places; // Nodes of one place keep their order.
    for (const NodeId id : graph.nodes.ids()) places.add(static_cast<int>(id));
    for (const Store& store : graph.stores) {
        const Node* node = graph.cells[store.cell].key.role == Role::Exposed ? graph.producer(store.value) : nullptr;
        if (node && !node->is<Fill>()) moveUp(graph, store.value, places);
    }
    if (std::ranges::is_sorted(places)) return;

    std::multimap<int, NodeId> order;
    for (const NodeId id : graph.nodes.ids()) order.emplace(places[id], id);
    std::vector<Node> nodes;
    for (const auto& [place, id] : order) nodes.push_back(std::move(graph.nodes[id]));
    graph.setNodes(std::move(nodes));
}

} // namespace lacquer::plan::lowering
