#include "plan/report.hpp"

#include "plan/demand.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

bool isLoneCopy(const Plan& plan, const Pass& pass) { return pass.nodes.size() == 1 && plan.root(pass).is<Copy>(); }

const char* kindName(const Plan& plan, const Pass& pass) {
    if (isLoneCopy(plan, pass) && pass.kind == Pass::Kind::Draw) return "copy";
    switch (pass.kind) {
    case Pass::Kind::Draw: return "draw";
    case Pass::Kind::Dispatch:
    case Pass::Kind::Compute: return "dispatch";
    case Pass::Kind::Callback: return "callback";
    case Pass::Kind::Clear: return "clear";
    case Pass::Kind::Upload: return "upload";
    case Pass::Kind::Move:
    case Pass::Kind::Extract:
    case Pass::Kind::Gather: return "copy";
    case Pass::Kind::Mipmaps: return "mipmaps";
    case Pass::Kind::Probe: break;
    }
    return "probe";
}

std::vector<ValueId> inputsOf(const Pass& pass) {
    std::set<ValueId> inputs;
    for (const TextureRead& read : pass.textures) inputs.insert(read.value);
    for (const Attachment& each : pass.attachments) {
        if (each.use == Attachment::Use::Tested) inputs.insert(each.value);
        for (const Start& start : {each.running, each.fallback})
            if (start.by == Start::By::Copying || start.by == Start::By::BeingThere) inputs.insert(start.from);
    }
    return {inputs.begin(), inputs.end()};
}

// All but probes, and those that a frame would run only if no earlier view had drawn the global targets.
std::vector<const Pass*> listedPasses(const Plan& plan, const DrawnGlobals& drawn) {
    const Graph& graph = plan.graph;
    const Table<CellId, bool> written(graph.cells.size(), true);
    Table<RegionId, bool> runs(graph.regions.size(), true);
    Demand asFirst;
    asFirst.find(plan, runs, written);
    for (const RegionId id : graph.regions.ids()) {
        const std::optional<GlobalId> global = graph.regions[id].global();
        runs[id] = runs[graph.regions[id].parent] && !(global && drawn.contains(graph.globals[*global].name));
    }
    Demand asLater;
    asLater.find(plan, runs, written);

    std::vector<const Pass*> listed;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const bool isAnothers =
            asFirst.action(index) == Demand::Action::Run && asLater.action(index) != Demand::Action::Run;
        if (!isAnothers && plan.passes[index].kind != Pass::Kind::Probe) listed.push_back(&plan.passes[index]);
    }
    return listed;
}

void noteDrawn(const Graph& graph, const Registers& registers, DrawnGlobals& drawn) {
    Table<RegionId, bool> runs(graph.regions.size(), true);
    for (const RegionId id : graph.regions.ids()) {
        const Region& region = graph.regions[id];
        const If* given = std::get_if<If>(&region.when);
        runs[id] = runs[region.parent] && (!given || registers.holds(graph, *given));
        const DrawsGlobal* draws = std::get_if<DrawsGlobal>(&region.when);
        if (draws && std::ranges::any_of(draws->writers, [&](RegionId writer) { return bool(runs[writer]); }))
            drawn.insert(graph.globals[draws->global].name);
    }
}

} // namespace

ViewReport report(const Plan& plan, const Registers& registers, DrawnGlobals& drawn,
                  const std::function<double(std::size_t)>& milliseconds) {
    const Graph& graph = plan.graph;
    ViewReport result{.removed = plan.removed, .optimizations = plan.optimizations, .whyOneScale = graph.whyOneScale};
    const std::vector<const Pass*> passes = listedPasses(plan, drawn);
    noteDrawn(graph, registers, drawn);
    Table<ValueId, int> producers(graph.values.size(), -1);
    const auto texture = [&](ValueId id) {
        const GraphValue& value = graph[id];
        const Home home = plan.homes[id];
        const int slot = home.kind == Home::Kind::Pool ? home.index : -1;
        return TextureReport{value.name, value.desc.size, value.desc.format, value.desc.samples, slot, producers[id]};
    };

    // A scene that the host drew has an entry too: the pass that puts it into a target, or else one of its own.
    for (const Pass* pass : passes)
        for (const ValueId input : inputsOf(*pass)) {
            const External* external = graph.external(input);
            if (!external || external->kind != External::Kind::SceneColor || isLoneCopy(plan, *pass)) continue;
            if (result.passes.empty())
                result.passes.push_back(
                    {"upload", {"scene"}, graph[input].desc.size, {}, {texture(input)}, "it is the host's texture"});
            producers[input] = 0;
        }

    for (const Pass* pass : passes) {
        PassReport entry{.kind = kindName(plan, *pass),
                         .size = graph[plan.root(*pass).firstTarget()].desc.size,
                         .boundary = pass->boundary,
                         .milliseconds = milliseconds(static_cast<std::size_t>(pass - plan.passes.data()))};
        for (const NodeId node : pass->nodes) {
            entry.steps.push_back(graph.nodes[node].name);
            if (const std::string& why = graph.nodes[node].whyNotSplit; !why.empty())
                entry.notSplit.push_back(graph.nodes[node].name + ": " + why);
            for (const std::string& uniform : graph.nodes[node].folded)
                if (std::ranges::count(entry.folded, uniform) == 0) entry.folded.push_back(uniform);
        }
        for (const ValueId input : inputsOf(*pass)) entry.inputs.push_back(texture(input));
        for (const Attachment& each : pass->attachments) {
            if (each.use == Attachment::Use::Tested) continue;
            const std::optional<CellId> cell = graph[each.value].cell;
            entry.cached |= cell && graph.cells[*cell].key.role == Role::Kept;
            entry.outputs.push_back(texture(each.value));
            producers[each.value] = static_cast<int>(result.passes.size());
        }
        result.passes.push_back(std::move(entry));
    }
    return result;
}

void Memory::add(const std::vector<const Plan*>& plans) {
    decltype(slots_) own;
    for (const Plan* plan : plans) {
        const Graph& graph = plan->graph;
        for (const ValueId slot : plan->slots) own[graph[slot].desc.key()] += graph[slot].desc.bytes();
        for (const CellId id : graph.cells.ids()) {
            const Cell& cell = graph.cells[id];
            const std::size_t bytes = cell.desc ? cell.desc->bytes() * plan->cellUses[id].textures() : 0;
            if (std::holds_alternative<OfGlobal>(cell.key.owner))
                globalCells_[cell.key] = std::max(globalCells_[cell.key], bytes);
            else
                cells_ += bytes;
        }
    }
    for (const auto& [key, bytes] : own) slots_[key] = std::max(slots_[key], bytes);
}

std::size_t Memory::bytes() const {
    std::size_t total = cells_;
    for (const auto& entry : slots_) total += entry.second;
    for (const auto& entry : globalCells_) total += entry.second;
    return total;
}

} // namespace lacquer::plan
