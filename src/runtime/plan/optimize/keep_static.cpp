// A value that only params and pictures decide is the same in every frame. If it is costly, its node gets a `Once`
// region, and is drawn again only when one of those params changes.

#include "plan/optimize/traits.hpp"
#include "plan/registers.hpp"
#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

class StaticKeeper {
public:
    explicit StaticKeeper(Graph& graph) : graph_(graph), statics_(graph.values.size()) {
        for (const ValueId id : graph.values.ids())
            if (const External* external = graph.external(id); external && external->picture) statics_[id].emplace();
    }

    bool run() {
        std::set<NodeId> worthKeeping;
        for (const Node& node : graph_.nodes) {
            if (const std::optional<Static> made = staticOf(node)) {
                for (const Write& write : node.writes) statics_[write.value] = made;
                continue;
            }
            if (runsOnce(graph_, node.region)) continue;
            Node::forEachInput(node, [&](ValueId id) {
                if (pays(id, node)) worthKeeping.insert(std::get<NodeId>(graph_[id].source));
            });
        }
        for (const NodeId node : worthKeeping) keep(node);
        return !worthKeeping.empty();
    }

private:
    struct Static {
        std::size_t work = 0; // Of all that leads to it.
        std::optional<RecipeId> recipe;
    };

    // Nothing if a frame could change what the node makes.
    std::optional<Static> staticOf(const Node& node) {
        if (node.callsHost() || node.is<Compute>() || node.is<Upload>() || graph_.isElastic(node) || node.switchedBy ||
            graph_.hasResults(node) || graph_.decider(node.region) != node.region ||
            node.firstTarget() == graph_.picture)
            return std::nullopt;
        bool same = true;
        std::size_t work = workOf(node);
        Recipe recipe;
        Node::forEachInput(node, [&](ValueId id) {
            same &= statics_[id].has_value();
            if (!same) return;
            work = std::min(work + statics_[id]->work, muchWork);
            if (statics_[id]->recipe) recipe.inputs.push_back(*statics_[id]->recipe);
        });
        if (!same) return std::nullopt;
        const auto watch = [&](const Expression& expression) {
            same &= !graph_.followsTime(expression, node.step->instance) &&
                    !graph_.followsScale(expression, node.step->instance);
            for (const int slot : expression.slots)
                recipe.registers.push_back(graph_.instances[node.step->instance].offset + slot);
        };
        for (const ExpressionId side : node.raster.rect) watch(graph_.expressions[side]);
        for (const UniformSource& uniform : graph_.uniformsOf(node)) {
            same &= isFixed(uniform.builtin);
            std::ranges::for_each(uniform.components, watch);
        }
        return same ? std::optional(Static{work, graph_.recipes.add(std::move(recipe))}) : std::nullopt;
    }

    // A table that is much smaller than its reader takes little memory, and could not be fused anyway.
    [[nodiscard]] bool pays(ValueId id, const Node& reader) const {
        if (!statics_[id]) return false;
        const bool small =
            !reader.writes.empty() && graph_[id].desc.bytes() * 16 <= graph_[reader.writes[0].value].desc.bytes();
        return statics_[id]->work >= muchWork || (small && statics_[id]->work > 0);
    }

    void keep(NodeId id) {
        Node& node = graph_.nodes[id];
        Once once{.recipe = *statics_[node.writes[0].value]->recipe};
        node.region = graph_.addRegion(node.region, Once{});
        for (const Write& write : node.writes) {
            GraphValue& value = graph_[write.value];
            value.cell =
                graph_.cells.add({{OfPlan{}, Role::Kept, value.name, static_cast<int>(write.value)}, value.desc});
            once.cells.push_back(*value.cell);
            graph_.stores.push_back({*value.cell, write.value, node.region});
        }
        graph_.regions[node.region].when = std::move(once);
    }

    Graph& graph_;
    Table<ValueId, std::optional<Static>> statics_;
};

} // namespace

bool keepStatic(Graph& graph, const Setting& /*setting*/) { return StaticKeeper(graph).run(); }

} // namespace lacquer::plan
