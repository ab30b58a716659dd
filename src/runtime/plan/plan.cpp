#include "plan/plan.hpp"

#include "plan/optimize/traits.hpp"
#include "plan/registers.hpp"
#include "plan/report.hpp"
#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

struct Rewrite {
    const char* name;
    bool (*run)(Graph&, const Setting&);
};

// In order. Whatever a rewrite leaves unread is removed before the next one.
constexpr auto rewrites = std::to_array<Rewrite>({
    {"narrowRegions", narrowRegions},
    {"skipCopies", skipCopies},
    {"specialise", specialise},
    {"switchConditions", switchConditions},
    {"blendInShaders", blendInShaders},
    {"skipCopies", skipCopies},
    {"drawIntoDestination", drawIntoDestination},
    {"keepStatic", keepStatic},
    {"narrowRegions", narrowRegions},
    {"drawIntoCells", drawIntoCells},
});

// What the later stages save, as told from the finished passes.
struct Saving {
    const char* name;
    bool (*shows)(const Graph&, const Pass&);
};

constexpr auto savings = std::to_array<Saving>({
    {"hoist",
     [](const Graph& graph, const Pass& pass) {
         return std::ranges::any_of(
             pass.textures, [&](const TextureRead& read) { return graph[read.value].sizeClass == SizeClass::Own; });
     }},
    {"fuse", [](const Graph&, const Pass& pass) { return pass.nodes.size() > 1; }},
    {"drawInPlace",
     [](const Graph&, const Pass& pass) {
         return std::ranges::any_of(pass.attachments,
                                    [](const Attachment& each) { return each.running.by == Start::By::BeingThere; });
     }},
});

#ifdef NDEBUG
constexpr bool alwaysVerify = false;
#else
constexpr bool alwaysVerify = true;
#endif

// Only now is it known whether anything reads the view's own scene.
void requireCallbacks(const Graph& graph, const ViewSetup& setup) {
    for (const Node& node : graph.nodes) {
        const Callback* callback = node.as<Callback>();
        if (!callback || setup.callbacks.contains(callback->name)) continue;
        const auto later = graph.nodes | std::views::drop(&node - &*graph.nodes.begin());
        const auto reader = std::ranges::find_if(later, [](const Node& each) { return each.step.has_value(); });
        const std::string who =
            reader != later.end() ? quote(setup.uses[graph.instances[reader->step->instance].use].name) : "the view";
        throw Error(Error::Cause::InvalidFile,
                    who + " needs the callback " + quote(callback->name) + ", which this view's host does not supply");
    }
}

bool remembers(const Plan& plan, const ViewSetup& setup) {
    const Graph& graph = plan.graph;
    for (const CellId cell : graph.cells.ids()) {
        const CellKey& key = graph.cells[cell].key;
        const bool ofOnceStep = key.role == Role::Kept && !std::holds_alternative<OfPlan>(key.owner);
        const bool ofHistory = key.role == Role::History || key.role == Role::HistorySeen;
        if (ofOnceStep || ofHistory || plan.cellUses[cell].loaded) return true;
    }
    // At another time there may be another plan, with cells that this one lacks.
    const auto mayHaveCells = [](const UseInput& use) {
        return use.definition->hasHistory || use.definition->hasOnce ||
               std::ranges::count(use.definition->shared, Scope::Global, &model::SharedTarget::scope) > 0;
    };
    return plan.variesWithTime && std::ranges::any_of(setup.uses, mayHaveCells);
}

std::size_t bytesOf(const Plan& plan) {
    Memory memory;
    memory.add({&plan});
    return memory.bytes();
}

void requireMemory(const Plan& plan, const ViewInput& view) {
    if (bytesOf(plan) > view.memoryLimit)
        throw Error(Error::Cause::InvalidFile, "at " + sizeText(view.shape.size) + ", the chain needs " +
                                                   megabytes(bytesOf(plan)) + " of textures; the limit is " +
                                                   megabytes(view.memoryLimit));
}

bool isSelfContained(const Plan& plan, const ViewSetup& setup) {
    // If another view's callback threw between its passes, history that it draws over would be left half done.
    const auto drawsOverHistory = [&](CellId cell) {
        const CellUse use = plan.cellUses[cell];
        return plan.graph.cells[cell].key.role == Role::History && use.drawn && !use.swapped;
    };
    const auto isWatched = [](const UseInput& use) { return !use.exposed.empty() || !use.listened.empty(); };
    // The views' callbacks must keep their order, as each may prepare what the next one draws.
    const auto isCallback = [](const Pass& pass) { return pass.kind == Pass::Kind::Callback; };
    if (plan.graph.readsNamedTextures() || std::any_of(plan.passes.begin() + 1, plan.passes.end(), isCallback))
        return false;
    return plan.graph.globals.empty() && std::ranges::none_of(setup.uses, isWatched) &&
           std::ranges::none_of(plan.graph.cells.ids(), drawsOverHistory);
}

// No step made such a pass, and the host's code cannot change what it reads.
void findPassesThatReadyExposed(Plan& plan) {
    const Graph& graph = plan.graph;
    Table<ValueId, bool> exposed(graph.values.size());
    for (const Store& store : graph.stores)
        if (graph.cells[store.cell].key.role == Role::Exposed && store.value != ValueId::None)
            exposed[store.value] = true;
    for (Pass& pass : std::views::reverse(plan.passes)) {
        const Node& node = plan.root(pass);
        if (pass.nodes.size() > 1 || node.step || node.callsHost() || !exposed[node.firstTarget()]) continue;
        pass.readiesExposed = true;
        Node::forEachInput(node, [&](ValueId input) {
            exposed[input] = true;
            pass.readiesExposed &= !graph.hostMayChange(input);
        });
    }
}

Plan lowered(const ViewInput& view, const Planner& planner, TimeConditions timeConditions) {
    return {.graph = lower(view, planner, timeConditions), .timeConditions = timeConditions};
}

// Of the view, this reads only the shape, the setup and the limit.
Plan runStages(Plan plan, const ViewInput& view, const Setting& setting, const Trace& trace) {
    const auto done = [&](std::string_view stage) {
        if (alwaysVerify || view.shape.verify) verify(plan, stage);
        if (trace) trace(stage, plan);
    };
    // Unoptimised, steps run even if nothing reads them, unless that could ask a host for a scene that it lacks.
    const bool hasScene = view.hostDrewScene() || view.setup.callbacks.contains("scene");
    const Spare spare = !view.shape.optimize && hasScene ? Spare::Steps : Spare::Nothing;
    const auto sweep = [&] {
        const std::vector<std::string> steps = removeUnread(plan.graph, spare);
        plan.removed.insert(plan.removed.end(), steps.begin(), steps.end());
    };
    done("lower");
    sweep();
    done("removeUnread");
    for (const Rewrite& rewrite : rewrites) {
        if (!view.shape.optimize || !rewrite.run(plan.graph, setting)) continue;
        plan.optimizations.emplace_back(rewrite.name);
        sweep();
        done(rewrite.name);
    }
    requireCallbacks(plan.graph, view.setup);
    placeStores(plan.graph);
    done("placeStores");
    plan.passes = groupNodes(plan.graph, setting);
    buildPasses(plan, setting);
    assignHomes(plan);
    done("assignHomes");
    requireMemory(plan, view);
    findPassesThatReadyExposed(plan);

    for (const Saving& saving : savings)
        if (std::ranges::any_of(plan.passes, [&](const Pass& pass) { return saving.shows(plan.graph, pass); }))
            plan.optimizations.emplace_back(saving.name);
    const std::vector<bool> moving = movingRegisters(plan.graph);
    plan.variesWithTime = std::ranges::any_of(
        plan.graph.guards, [&](const Guard& guard) { return moves(plan.graph, guard.formula, moving); });
    plan.remembers = remembers(plan, view.setup);
    plan.readsHostBuffers = std::ranges::count(plan.graph.externals, External::Kind::Buffer, &External::kind) > 0;
    plan.selfContained = isSelfContained(plan, view.setup);
    for (const Node& node : plan.graph.nodes) {
        const Extent size =
            node.module() && !runsOnce(plan.graph, node.region) ? plan.graph[node.firstTarget()].desc.size : Extent{};
        plan.work += 1.0 * size.width * size.height * workOf(node);
    }
    return plan;
}

} // namespace

const Attachment* Plan::depth(const Pass& pass) const {
    const bool has =
        !pass.attachments.empty() && pass.kind != Pass::Kind::Gather && graph[pass.attachments.back().value].isDepth();
    return has ? &pass.attachments.back() : nullptr;
}

std::vector<std::string> allOptimizations() {
    std::vector<std::string> names = namesOf(savings);
    for (const Rewrite& rewrite : rewrites)
        if (std::ranges::count(names, rewrite.name) == 0) names.emplace_back(rewrite.name);
    return names;
}

Plan compile(const ViewInput& view, const Planner& planner, const Trace& trace) {
    const Setting setting{view.shape, planner.device};
    try {
        return runStages(lowered(view, planner, TimeConditions::Regions), view, setting, trace);
    } catch (const Error&) {
        // A condition on time may be there to spare its step a bad count, subscript or size.
        return runStages(lowered(view, planner, TimeConditions::Guards), view, setting, trace);
    }
}

Deferred specialiseLater(const ViewInput& view, const Planner& planner, const Plan& general, Steady steady,
                         Trace trace) {
    // Tables may take what the general plan saves of the memory that the chain declares.
    const std::size_t allowed = std::max(std::min(general.graph.declaredBytes, view.memoryLimit), bytesOf(general));
    const std::size_t spare = allowed - bytesOf(general);
    return [=, start = lowered(view, planner, general.timeConditions), device = planner.device,
            steady = std::move(steady), trace = std::move(trace)]() mutable {
        // A dropped image may have shared its texture, and a table can keep steps from fusing. So each try takes less.
        Plan plan;
        for (const flat::TableMemory memory : {flat::TableMemory{spare, true}, {spare}, {}}) {
            steady.memory = memory;
            plan = runStages(start, view, {view.shape, device, &steady}, trace);
            if (bytesOf(plan) <= allowed) break;
        }
        return plan;
    };
}

} // namespace lacquer::plan
