#include "plan/stages.hpp"

namespace lacquer::plan {

void placeStores(Graph& graph) {
    std::multimap<int, Node> copies; // By the node that each follows, so that a later callback finds it done.
    for (Store& store : graph.stores) {
        if (store.value == ValueId::None || graph[store.value].cell == store.cell) continue;
        const ValueId value = store.value;
        const NodeId* producer = std::get_if<NodeId>(&graph[value].source);
        const Load* load = std::get_if<Load>(&graph[value].source);
        if (load && load->cell == store.cell && graph.cells[store.cell].oldestAge <= 1) {
            store.value = ValueId::None;
        } else if (producer && !graph[value].cell && graph.within(graph.nodes[*producer].region, store.region)) {
            graph[value].cell = store.cell;
        } else {
            const int position = producer ? static_cast<int>(*producer) : -1;
            store.value = graph.values.add({ValueDesc(graph[value]), {}, store.cell});
            Node copy{.op = Move{},
                      .name = "copy to " + graph[value].name,
                      .region = store.region,
                      .writes = {{store.value, value}}};
            copies.emplace(position, std::move(copy));
        }
    }
    if (copies.empty()) return;

    std::vector<Node> nodes;
    auto copy = copies.begin();
    for (int position = -1; position < std::ssize(graph.nodes); ++position) {
        if (position >= 0) nodes.push_back(std::move(graph.nodes[static_cast<NodeId>(position)]));
        for (; copy != copies.end() && copy->first == position; ++copy) nodes.push_back(std::move(copy->second));
    }
    graph.setNodes(std::move(nodes));
}

} // namespace lacquer::plan
