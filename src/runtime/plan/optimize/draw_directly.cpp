// Two copies that a node can spare, by drawing where its value would be copied to.

#include "plan/optimize/traits.hpp"
#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {

bool drawIntoDestination(Graph& graph, const Setting& setting) {
    const Destination& destination = setting.shape.destination;
    const Node& last = *graph.producer(graph.picture);
    if (!destination.isTexture || !destination.whole || !isPlainCopy(graph, last) ||
        last.as<Copy>()->conversion != shader::Conversion::None)
        return false;
    const ValueId picture = last.reads[0].value;
    const Node* producer = graph.producer(picture);
    // What can fuse with the copy will.
    if (!producer || !producer->is<Callback>() || graph.colors(*producer).size() != 1 || graph.hasResults(*producer) ||
        graph[picture].desc.format != destination.format || countUses(graph)[picture] != 1)
        return false;
    graph.picture = picture;
    return true;
}

bool drawIntoCells(Graph& graph, const Setting& setting) {
    Table<ValueId, ValueId> replacement(graph.values.size(), ValueId::None);
    const HostChanges host(graph);
    bool changed = false;
    for (const NodeId id : graph.nodes.ids()) {
        const Node& move = graph.nodes[id];
        if (!move.is<Move>()) continue;
        const auto [moved, drawn, otherwise] = move.writes[0];
        const Node* producer = graph.producer(drawn);
        if (!graph[moved].cell || otherwise != ValueId::None || !producer || producer->region != move.region ||
            graph.isResult(*std::ranges::find(producer->writes, drawn, &Write::value)))
            continue;
        // A view that the host renders meanwhile must find the target as it was, and not yet drawn for the frame.
        if (setting.shape.hostMayNest && host.runsBetween(std::get<NodeId>(graph[drawn].source), id)) continue;
        std::swap(graph[drawn].cell, graph[moved].cell);
        replacement[moved] = drawn;
        changed = true;
    }
    const auto replace = [&](ValueId& id) {
        if (id != ValueId::None && replacement[id] != ValueId::None) id = replacement[id];
    };
    for (Node& node : graph.nodes) {
        Node::forEachInput(node, replace);
        for (Write& write : node.writes) replace(write.otherwise);
    }
    for (Store& store : graph.stores) replace(store.value);
    return changed;
}

} // namespace lacquer::plan
