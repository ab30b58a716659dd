#include "plan/watch.hpp"

#include "plan/library.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

class Watcher {
public:
    Watcher(const Graph& graph, std::optional<int> use, Latch& latch) : graph_(graph), use_(use), latch_(latch) {}

    void run(int first) {
        seen_ = {first};
        for (open_ = {first}; !open_.empty();) {
            const Node& node = graph_.nodes[open_.back()];
            open_.pop_back();
            const bool isFirst = &node == &graph_.nodes[first];
            if (node.step) watchStep(node);
            for (const int earlier : {node.gateLatch, node.keepLatch})
                if (earlier >= 0 && !isFirst && &graph_.latches[earlier] != &latch_ &&
                    !graph_.latches[earlier].everyFrame)
                    latch_.after.insert(earlier);
            for (const Read& read : node.reads) follow(read.value);
            for (const Write& write : node.allWrites())
                if (!isFirst || !node.covers) follow(write.base);
        }
    }

private:
    template <class... Fields>
    void note(const Fields&... fields) {
        ((latch_.recipe = hashBytes(&fields, sizeof fields, latch_.recipe + 1)), ...);
    }

    void noteText(std::string_view text) { latch_.recipe = hashBytes(text.data(), text.size(), latch_.recipe + 1); }

    void noteArguments(const DrawArguments& args) {
        note(args.mask, args.firstQueue, args.lastQueue);
        noteText(args.scheme);
        for (const NamedValue& each : args.values) noteText(each.name.text + "=" + each.value.toString());
    }

    void follow(ValueId id) {
        if (id == ValueId::None) return;
        const GraphValue& value = graph_[id];
        if (value.home.kind == Home::Kind::External) {
            const External& external = graph_.externals[value.home.index];
            if (external.kind == External::Kind::Named) noteText(external.name);
            if (external.picture) note(external.picture->hash);
        }
        if (value.producer < 0) return;
        const Node& node = graph_.nodes[value.producer];
        const bool foreign =
            node.step ? use_ && graph_.instances[node.instance].use != *use_ : node.op == Node::Op::Callback;
        if (!foreign && seen_.insert(value.producer).second) open_.push_back(value.producer);
    }

    void watchStep(const Node& node) {
        const auto watchAll = [&](std::span<const Expression> expressions) {
            for (const Expression& expression : expressions) {
                watch(expression, node.instance);
                if (!node.alone) noteText(expression.source().text);
                if (!node.alone && expression.slots().empty()) note(expression({}, 0));
            }
        };
        for (const UniformSource& uniform : node.uniforms) watchAll(uniform.components);
        watchAll(node.rect);
        watchAll(node.step->groups);
        for (const auto* conditions : {&node.gates, &node.switches})
            for (const BoundExpression& condition : *conditions)
                if (!node.step->desc->once) watch(*condition.expression, condition.instance);
        if (node.alone) return; // How many there are of it follows the time.
        note(node.op, node.index, node.layer, node.blend, node.channels, node.conversion);
        noteText(node.callback);
        for (const Read& read : node.reads) note(read.sampling, graph_[read.value].desc.size);
        for (const Write& write : node.allWrites())
            note(graph_[write.value].desc.size, graph_[write.value].desc.format);
        const DepthState& depth = node.depthState;
        note(depth.test, depth.write, depth.clear.value_or(-1), depth.clearStencil.value_or(-1));
        if (depth.stencil) note(depth.stencil->test, depth.stencil->reference, depth.stencil->front);
        noteText(node.step->desc->camera.text);
        if (const std::optional<DrawArguments>& args = node.step->desc->args) noteArguments(*args);
        if (node.binding) note(node.binding->module->hash, node.binding->vertex ? node.binding->vertex->hash : 0);
    }

    // What follows the time is watched through the `let` or the wire that gives it.
    void watch(const Expression& expression, int owner) {
        if (graph_.varies(expression, owner) && notedTexts_.insert(&expression).second)
            noteText(expression.source().text);
        const Instance& instance = graph_.instances[owner];
        for (const int slot : expression.slots()) {
            if (!instance.varies[slot]) latch_.watched.insert(instance.offset + slot);
            if (!instance.varies[slot] || !expanded_.insert(instance.offset + slot).second) continue;
            for (const Step::Wire& let : instance.definition->lets)
                if (let.slot == slot) watch(let.value, owner);
            for (const Step::Wire& wire :
                 instance.step ? std::span(instance.step->wires) : std::span<const Step::Wire>{})
                if (wire.slot == slot) watch(wire.value, instance.parent);
        }
    }

    const Graph& graph_;
    std::optional<int> use_;
    Latch& latch_;
    std::set<int> seen_;
    std::vector<int> open_;
    std::set<std::size_t> expanded_;
    std::set<const Expression*> notedTexts_;
};

} // namespace

void watchBehind(const Graph& graph, int node, std::optional<int> use, Latch& latch) {
    Watcher(graph, use, latch).run(node);
}

} // namespace lacquer::plan
