#include "plan/plan.hpp"

#include "plan/stages.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

// Only now is it known whether anything reads the view's own scene.
void requireCallbacks(const Graph& graph, const ViewInput& view) {
    for (const Node& node : graph.nodes)
        if (!node.dead && node.op == Node::Op::Callback && !view.callbacks.contains(node.callback))
            throw Error(Error::Cause::InvalidFile,
                        "the view needs the callback " + quote(node.callback) + ", which its host does not supply");
}

} // namespace

Plan compile(const ViewInput& view, const Device& device, Library& library) {
    const ViewShape& shape = view.shape;
    Plan plan{flatten(view, device, library)};
    if (shape.optimize) {
        blendInShaders(plan.graph);
        skipCopies(plan.graph);
    }
    plan.removed = removeUnread(plan.graph, shape.optimize);
    requireCallbacks(plan.graph, view);
    if (shape.optimize) {
        drawIntoDestination(plan.graph, shape.destination);
        keepStatic(plan.graph);
    }
    plan.passes = groupNodes(plan.graph, device, shape.destination, shape.optimize);
    buildPasses(plan, shape, device);
    assignSlots(plan);
    plan.selfContained =
        std::ranges::none_of(plan.graph.stores, &Store::global) &&
        std::ranges::all_of(view.uses, [](const UseInput& use) { return use.exposed.empty() && use.listened.empty(); });
    return plan;
}

} // namespace lacquer::plan
