// The rewrites that come before fusion. Each is one walk over the nodes.

#include "plan/builder.hpp"
#include "plan/stages.hpp"
#include "plan/watch.hpp"

#include <algorithm>
#include <utility>

namespace lacquer::plan {
namespace {

using Op = Node::Op;
using shader::Access;

// In instructions for each pixel. Below this, computing costs about as little as one more texture to write and read.
constexpr std::size_t muchWork = 400;

std::size_t workOf(const Node& node) {
    if (!node.binding) return node.op == Op::Gather ? muchWork : 0;
    return node.binding->module->instructions * (node.binding->module->loops ? 8 : 1);
}

std::size_t at(ValueId id) { return static_cast<std::size_t>(id); }

// Every value of `narrow` reads back from `wide` the same, but for float precision that may be kept.
bool survives(Format narrow, Format wide) {
    const FormatInfo& to = info(wide);
    const FormatInfo& from = info(narrow);
    return narrow == wide ||
           (to.kind == FormatKind::Float && to.channels >= from.channels && !from.isInteger() && !from.isDepth());
}

bool isPlainCopy(const Graph& graph, const Node& node) {
    if (node.op != Op::Copy || node.gated() || node.keepLatch >= 0 || node.listened || node.pinned || node.inShader ||
        whyFixedFunction(graph, node))
        return false;
    const Read& read = node.reads[0];
    return read.access == Access::OwnPixel && graph[read.value].desc.plain();
}

// The copy that made the value, if it only carries or converts it.
const Node* losslessCopy(const Graph& graph, ValueId id) {
    if (graph[id].producer < 0) return nullptr;
    const Node& node = graph.nodes[graph[id].producer];
    if (!isPlainCopy(graph, node)) return nullptr;
    const Format to = graph[id].desc.format;
    const bool converts = node.conversion != shader::Conversion::None;
    return survives(graph[node.reads[0].value].desc.format, to) && (!converts || info(to).kind == FormatKind::Float)
               ? &node
               : nullptr;
}

// Filtering a normalised texture rounds more than filtering its float copy does, and a border has its format too.
ValueId earliest(const Graph& graph, ValueId id, Access access) {
    for (const Node* copy = losslessCopy(graph, id); copy && copy->conversion == shader::Conversion::None;
         copy = losslessCopy(graph, id)) {
        const ValueId source = copy->reads[0].value;
        const Format format = graph[source].desc.format;
        if (access == Access::Anywhere && format != graph[id].desc.format) break;
        id = source;
    }
    return id;
}

// A gate on the pass lets a frame skip all that only this node reads. If there is nothing of that kind, a branch in
// the shader costs less, as it can be fused.
bool gatesInShader(const Graph& graph, const Node& node) {
    if (workOf(node) >= muchWork) return false; // llvmpipe runs both sides of a branch.
    const auto origin = [&](ValueId id) { return earliest(graph, id, Access::OwnPixel); };
    return node.gateLatch < 0 && node.keepLatch < 0 && !node.listened &&
           std::ranges::all_of(
               node.reads,
               [&](const Read& read) {
                   return graph[origin(read.value)].producer < 0 || origin(read.value) == origin(node.writes[0].base);
               });
}

std::vector<int> countReaders(const Graph& graph) {
    std::vector<int> readers(graph.values.size());
    for (const Node& node : graph.nodes) {
        if (node.dead) continue;
        for (const Read& read : node.reads) ++readers[at(read.value)];
        for (const Write& write : node.allWrites())
            if (write.base != ValueId::None) ++readers[at(write.base)];
    }
    return readers;
}

bool sameEveryFrame(const Graph& graph, const Node& node) {
    if ((node.op != Op::Shader && node.op != Op::Copy && node.op != Op::Fill && node.op != Op::Gather) ||
        node.gated() || !node.switches.empty() || node.listened)
        return false;
    const auto varies = [&](const Expression& expression) { return graph.varies(expression, node.instance); };
    return std::ranges::none_of(node.rect, varies) &&
           std::ranges::all_of(node.uniforms, [&](const UniformSource& uniform) {
               const bool fixed = uniform.builtin == Builtin::None || uniform.builtin == Builtin::Resolution ||
                                  uniform.builtin == Builtin::TexelSize || uniform.builtin == Builtin::Layer;
               return fixed && std::ranges::none_of(uniform.components, varies);
           });
}

} // namespace

void blendInShaders(Graph& graph) {
    for (Node& node : graph.nodes) {
        if ((node.op != Op::Shader && node.op != Op::Copy) || node.writes.empty()) continue;
        if (node.gated() && !gatesInShader(graph, node)) continue;
        const auto isInteger = [&](const Write& write) { return info(graph[write.value].desc.format).isInteger(); };
        const bool needsReturn = node.binding && node.binding->module->discards && !node.binding->module->inlined;
        if ((node.covers && !node.gated()) || needsReturn || std::ranges::any_of(node.writes, isInteger)) continue;
        node.inShader = true;
        // Each base may need a sampler of its own, and every device has 16.
        if (whyFixedFunction(graph, node) || node.reads.size() + node.writes.size() > 16)
            node.inShader = false;
        else
            node.switches = std::exchange(node.gates, {});
    }
}

void skipCopies(Graph& graph) {
    // A copy that one reader needs may as well serve them all.
    std::set<ValueId> filtered;
    for (const Node& node : graph.nodes)
        for (const Read& read : node.reads)
            if (read.access == Access::Anywhere || (read.access == Access::TexelCentres && hasBorder(read.sampling)))
                filtered.insert(read.value);
    const auto source = [&](ValueId id, bool exact) {
        return earliest(graph, id, exact || filtered.contains(id) ? Access::Anywhere : Access::OwnPixel);
    };
    for (Node& node : graph.nodes) {
        for (Read& read : node.reads) read.value = source(read.value, false);
        for (Write& write : node.writes)
            if (write.base != ValueId::None) write.base = source(write.base, !node.inShader);
        if (node.op != Op::Copy || node.conversion == shader::Conversion::None ||
            node.reads[0].access != Access::OwnPixel)
            continue;
        const Node* before = losslessCopy(graph, node.reads[0].value);
        if (!before || before->conversion == shader::Conversion::None || before->conversion == node.conversion)
            continue;
        node.reads[0].value = before->reads[0].value;
        node.conversion = shader::Conversion::None;
    }
}

std::vector<std::string> removeUnread(Graph& graph, bool steps) {
    std::vector<bool> read(graph.values.size());
    std::vector<std::string> removed;
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
        const std::vector<Write> writes = node->allWrites();
        // What outlives the frame may be read by another plan: a `once` step must not wait for its first reader.
        const auto matters = [&](const Write& write) {
            return read[at(write.value)] || graph[write.value].home.kind != Home::Kind::Pool;
        };
        node->dead = node->op != Op::Probe && (steps || !node->step) && std::ranges::none_of(writes, matters);
        if (node->dead && node->step && node->op != Op::Copy && node->op != Op::Fill) removed.push_back(node->name);
        if (node->dead) continue;
        for (const Read& each : node->reads) read[at(each.value)] = true;
        for (const Write& write : writes)
            if (write.base != ValueId::None) read[at(write.base)] = true;
    }
    std::ranges::reverse(removed);
    return removed;
}

void drawIntoDestination(Graph& graph, const Destination& destination) {
    Node& last = graph.nodes.back();
    if (!destination.isTexture || !destination.whole || !isPlainCopy(graph, last) ||
        last.conversion != shader::Conversion::None)
        return;
    const ValueId picture = last.reads[0].value;
    GraphValue& value = graph[picture];
    if (value.producer < 0 || value.home.kind != Home::Kind::Pool || value.desc.format != destination.format ||
        countReaders(graph)[at(picture)] != 1)
        return;
    const Node& producer = graph.nodes[value.producer];
    // What can fuse with the copy will.
    if (producer.op != Op::Callback || producer.writes.size() != 1 || producer.gated()) return;
    value.home = graph[last.writes[0].value].home;
    last.dead = true;
}

void keepStatic(Graph& graph) {
    std::vector<std::optional<std::size_t>> work(graph.values.size()); // For each value that no frame changes.
    for (std::size_t id = 0; id < work.size(); ++id) {
        const Home home = graph.values[id].home;
        if (home.kind == Home::Kind::External && graph.externals[home.index].kind == External::Kind::Picture)
            work[id] = 0;
    }
    std::set<int> kept;
    for (const Node& node : graph.nodes) {
        if (node.dead) continue;
        std::vector<ValueId> inputs;
        inputs.reserve(node.reads.size());
        for (const Read& read : node.reads) inputs.push_back(read.value);
        const std::vector<Write> writes = node.allWrites();
        for (const Write& write : writes)
            if (write.base != ValueId::None) inputs.push_back(write.base);
        const bool pooled = std::ranges::all_of(
            writes, [&](const Write& write) { return graph[write.value].home.kind == Home::Kind::Pool; });
        if (pooled && sameEveryFrame(graph, node) &&
            std::ranges::all_of(inputs, [&](ValueId id) { return work[at(id)].has_value(); })) {
            std::size_t total = workOf(node);
            for (const ValueId id : inputs) total = std::min(total + *work[at(id)], muchWork);
            for (const Write& write : writes) work[at(write.value)] = total;
            continue;
        }
        for (const ValueId id : inputs) {
            // A table that is much smaller than its reader takes little memory, and could not be fused anyway.
            const bool small = !writes.empty() && graph[id].desc.bytes() * 16 <= graph[writes[0].value].desc.bytes();
            if (work[at(id)] && (*work[at(id)] >= muchWork || (small && *work[at(id)] > 0)))
                kept.insert(graph[id].producer);
        }
    }
    for (const int node : kept) {
        Latch latch{.key = std::string(staticKeys) + std::to_string(node)};
        watchBehind(graph, node, std::nullopt, latch);
        graph.keep(node, std::move(latch));
    }
}

} // namespace lacquer::plan
