// Lowering gives every write in a region a fallback, and leaves conversions and the like outside. But if only a
// region needs a value, its node may as well lie in that region, where it can be fused, and needs no fallback.

#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

// If a node's fallback is made by one that runs no more often, it can take that one's fallback instead. Not if that
// one draws over its fallback, which would then have to be kept, and so copied.
bool shortenFallbacks(Graph& graph) {
    bool changed = false;
    for (Node& node : graph.nodes)
        for (Write& write : node.writes) {
            const Node* earlier = write.otherwise == ValueId::None ? nullptr : graph.producer(write.otherwise);
            if (!earlier || !graph.within(earlier->region, graph.decider(node.region))) continue;
            const Write& made = *std::ranges::find(earlier->writes, write.otherwise, &Write::value);
            if (made.otherwise == ValueId::None || made.base != ValueId::None || graph[made.value].cell) continue;
            write.otherwise = made.otherwise;
            changed = true;
        }
    return changed;
}

class Narrower {
public:
    explicit Narrower(Graph& graph) : graph_(graph), neededIn_(graph.values.size()) {}

    bool run() {
        need(graph_.picture, RegionId::Always);
        for (const Store& store : graph_.stores) need(store.value, store.region);
        for (Node& node : std::views::reverse(graph_.nodes)) narrow(node);
        return changed_;
    }

private:
    void widen(std::optional<RegionId>& region, RegionId toHold) const {
        region = graph_.around(region.value_or(toHold), toHold);
    }

    void need(ValueId id, RegionId region) {
        if (id != ValueId::None) widen(neededIn_[id], region);
    }

    // Where the value is there without its fallback. A kept one is either drawn or in its cell whenever its `once`
    // step may run, unless another view decides that.
    [[nodiscard]] RegionId sureIn(const Write& write, RegionId own) const {
        const Region& region = graph_.regions[own];
        return graph_[write.value].cell && !region.global() ? region.parent : own;
    }

    void narrow(Node& node) {
        const RegionId own = graph_.decider(node.region);
        std::optional<RegionId> wanted;
        for (Write& write : node.writes) {
            const std::optional<RegionId> needed = neededIn_[write.value];
            if (needed) widen(wanted, *needed);
            if (write.otherwise == ValueId::None) continue;
            if (needed && !graph_.within(*needed, sureIn(write, own))) {
                need(write.otherwise, graph_.around(*needed, graph_.regions[own].parent));
            } else {
                write.otherwise = ValueId::None;
                changed_ = true;
            }
        }
        if (wanted && *wanted != own && node.region == own && !graph_.hasResults(node)) {
            node.region = *wanted;
            changed_ = true;
        }
        Node::forEachInput(node, [&](ValueId id) { need(id, graph_.decider(node.region)); });
    }

    Graph& graph_;
    Table<ValueId, std::optional<RegionId>> neededIn_; // The innermost region that holds all its uses.
    bool changed_ = false;
};

} // namespace

bool narrowRegions(Graph& graph, const Setting& /*setting*/) {
    if (graph.regions.size() == 1) return false;
    const bool shortened = shortenFallbacks(graph);
    return Narrower(graph).run() || shortened;
}

} // namespace lacquer::plan
