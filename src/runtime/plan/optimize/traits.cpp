#include "plan/optimize/traits.hpp"

#include "plan/lower/builder.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

// All but the merging of its pixels with its bases.
const char* whyRealDraw(const Graph& graph, const Node& node) {
    const shader::Module* module = node.module();
    if (node.tested != ValueId::None || graph.colors(node).size() < node.writes.size()) return "it uses a depth target";
    if (!node.raster.rect.empty()) return "it draws only a rectangle";
    if (node.is<Quad>() && node.as<Quad>()->ownVertices) return "its vertex shader does not just pass the quad through";
    if (module && (module->rasterState || module->writesDepth))
        return "it uses a built-in variable that only a real draw has";
    return graph[node.writes[0].value].desc.samples > 1 ? "its target is multisampled" : nullptr;
}

} // namespace

std::size_t workOf(const Node& node) {
    const shader::Module* module = node.module();
    if (!module) return node.assembles() ? muchWork : 0;
    return module->instructions * (module->loops ? 8 : 1);
}

std::vector<Read> readsOf(const Graph& graph, const Node& node) {
    std::vector<Read> reads = node.reads;
    if (node.mergedBy == MergedBy::Hardware) return reads;
    for (const Write& write : node.writes)
        reads.push_back(
            {write.base, "what it draws over", {}, samplerFor(graph[write.base].desc), shader::Access::OwnPixel});
    return reads;
}

TextureRead textureFor(const Read& read) {
    TextureRead texture{read.value, read.sampling, read.type};
    if (read.access != shader::Access::Anywhere) texture.sampling.filter = Filter::Nearest;
    if (read.access == shader::Access::OwnPixel) texture.sampling = {Filter::Nearest};
    return texture;
}

bool usesDerivatives(const Graph& graph, const Node& node) {
    if (node.is<Quad>() && node.module()->derivatives) return true;
    return std::ranges::any_of(node.reads, [&](const Read& read) { return graph[read.value].desc.levels > 1; });
}

const char* whyFixedFunction(const Graph& graph, const Node& node) {
    if (const char* why = whyRealDraw(graph, node)) return why;
    if (node.mergedBy == MergedBy::Hardware && (node.drawsOver() || node.raster.blend != Blend{}))
        return "it blends onto, or keeps part of, its target";
    return nullptr;
}

bool canMergeInShader(const Graph& graph, const Node& node) {
    constexpr std::size_t leastSamplers = 16; // Each base may need one of its own.
    const auto isInteger = [&](const Write& write) { return info(graph[write.value].desc.format).isInteger(); };
    const bool cannotReturn = node.module() && node.module()->discards && !node.module()->inlined;
    return (node.is<Quad>() || node.is<Copy>()) && !whyRealDraw(graph, node) && !cannotReturn &&
           std::ranges::none_of(node.writes, isInteger) && node.reads.size() + node.writes.size() <= leastSamplers;
}

bool isPlainCopy(const Graph& graph, const Node& node) {
    return node.is<Copy>() && !graph.hasResults(node) && !node.listened() && !node.drawsOver() &&
           !whyFixedFunction(graph, node) && node.reads[0].access == shader::Access::OwnPixel &&
           graph[node.reads[0].value].desc.plain();
}

bool runsOnce(const Graph& graph, RegionId region) {
    for (; region != RegionId::Always; region = graph.regions[region].parent)
        if (std::holds_alternative<Once>(graph.regions[region].when)) return true;
    return false;
}

Table<ValueId, int> countUses(const Graph& graph) {
    Table<ValueId, int> uses(graph.values.size());
    const auto count = [&](ValueId id) {
        if (id != ValueId::None) ++uses[id];
    };
    for (const Node& node : graph.nodes) {
        Node::forEachInput(node, count);
        for (const Write& write : node.writes) count(write.otherwise);
    }
    for (const Store& store : graph.stores) count(store.value);
    return uses;
}

HostChanges::HostChanges(const Graph& graph) : graph_(graph) {
    int calls = 0;
    int callbacks = 0;
    for (const Node& node : graph.nodes) {
        callsUpTo_.add(calls += node.callsHost() ? 1 : 0);
        callbacksUpTo_.add(callbacks += node.is<Callback>() || node.is<Probe>() ? 1 : 0);
    }
}

bool HostChanges::runsBetween(NodeId earlier, NodeId later) const {
    return callsUpTo_[earlier] != callsUpTo_[later] || graph_.nodes[earlier].callsHost();
}

bool HostChanges::between(ValueId value, NodeId earlier, NodeId later) const {
    return graph_.hostMayChange(value) && runsBetween(earlier, later);
}

bool HostChanges::mindsWaiting(NodeId node, NodeId later) const {
    const auto isExposed = [](const Cell& cell) { return cell.key.role == Role::Exposed; };
    return graph_.nodes[node].listened() &&
           (graph_.readsNamedTextures() || std::ranges::any_of(graph_.cells, isExposed) || !graph_.globals.empty() ||
            callbacksUpTo_[node] != callbacksUpTo_[later]);
}

} // namespace lacquer::plan
