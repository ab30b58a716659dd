// What the hardware or the scheduler does between a node and its earlier value, its shader can do: it reads that value
// at its own pixel. Then it can be fused.

#include "plan/optimize/traits.hpp"
#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

// Through the copies that a change of format has left.
ValueId origin(const Graph& graph, ValueId id) {
    for (const Node* node = graph.producer(id);
         node && isPlainCopy(graph, *node) && node->as<Copy>()->conversion == shader::Conversion::None;
         node = graph.producer(id))
        id = node->reads[0].value;
    return id;
}

// It has a texture also while the region does not run.
bool existsWithout(const Graph& graph, ValueId id, RegionId region) {
    const Load* load = std::get_if<Load>(&graph[id].source);
    const std::optional<CellId> cell = load ? load->cell : graph[id].cell;
    const Node* producer = graph.producer(id);
    return !(cell && graph.within(graph.cells[*cell].owner, region)) &&
           !(producer && graph.within(producer->region, region));
}

// A region lets a frame skip all that only this node reads. If there is nothing of that kind, a branch in the shader
// costs less. llvmpipe runs both sides of a branch, so the shader must be cheap.
bool isBetterSwitched(const Graph& graph, const Node& node) {
    if (!std::holds_alternative<If>(graph.regions[node.region].when) || node.writes.empty() || node.listened() ||
        workOf(node) >= muchWork || !canMergeInShader(graph, node))
        return false;
    const auto passesThrough = [&](const Write& write) {
        return write.otherwise != ValueId::None && (write.base == ValueId::None || write.base == write.otherwise) &&
               existsWithout(graph, write.otherwise, node.region);
    };
    const auto isThereAnyway = [&](const Read& read) {
        const ValueId source = origin(graph, read.value);
        return existsWithout(graph, read.value, node.region) &&
               (!graph.producer(source) || source == origin(graph, node.writes[0].otherwise));
    };
    return std::ranges::all_of(node.writes, passesThrough) && std::ranges::all_of(node.reads, isThereAnyway);
}

} // namespace

bool switchConditions(Graph& graph, const Setting& /*setting*/) {
    bool changed = false;
    for (Node& node : graph.nodes) {
        if (node.switchedBy || !isBetterSwitched(graph, node)) continue;
        node.switchedBy = node.region;
        node.region = graph.regions[node.region].parent;
        node.mergedBy = MergedBy::Shader;
        for (Write& write : node.writes) {
            write.base = write.otherwise;
            // Its fallback is still wanted only if it was there for frames in which the new region does not run.
            const RegionId outside = graph.regions[node.region].parent;
            if (node.region == RegionId::Always || !graph.visible(write.base, outside)) write.otherwise = ValueId::None;
        }
        changed = true;
    }
    return changed;
}

bool blendInShaders(Graph& graph, const Setting& /*setting*/) {
    bool changed = false;
    for (Node& node : graph.nodes) {
        // A result ends its pass anyway, and the hardware blends in place.
        const auto fallsBackInPlace = [](const Write& write) { return write.otherwise == write.base; };
        if (!node.drawsOver() || node.mergedBy == MergedBy::Shader || !canMergeInShader(graph, node) ||
            std::ranges::any_of(node.writes, fallsBackInPlace))
            continue;
        node.mergedBy = MergedBy::Shader;
        changed = true;
    }
    return changed;
}

} // namespace lacquer::plan
