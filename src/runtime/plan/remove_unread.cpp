#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

// They are emptied, so that the others keep their ids.
void emptyUnusedRecipes(Graph& graph) {
    Table<RecipeId, bool> used(graph.recipes.size());
    for (const Region& region : graph.regions)
        if (const Once* once = std::get_if<Once>(&region.when)) used[once->recipe] = true;
    for (const RecipeId id : std::views::reverse(graph.recipes.ids())) {
        Recipe& recipe = graph.recipes[id];
        // Another plan may ask when its steps last ran.
        if (!used[id]) recipe = {.lastRun = recipe.lastRun, .onceSteps = std::move(recipe.onceSteps)};
        for (const RecipeId input : recipe.inputs) used[input] = true;
    }
}

} // namespace

std::vector<std::string> removeUnread(Graph& graph, Spare spare) {
    Table<ValueId, bool> read(graph.values.size());
    const auto markRead = [&](ValueId id) {
        if (id != ValueId::None) read[id] = true;
    };
    markRead(graph.picture);
    // Another plan may read what is stored: a `once` step must not wait for its first reader.
    for (const Store& store : graph.stores) markRead(store.value);

    std::vector<Node> kept;
    kept.reserve(graph.nodes.size());
    std::vector<std::string> removed;
    for (Node& node : std::views::reverse(graph.nodes)) {
        const bool matters =
            node.is<Probe>() || (spare == Spare::Steps && node.step) ||
            std::ranges::any_of(node.writes, [&](const Write& write) { return bool(read[write.value]); });
        if (!matters) {
            if (node.step && !node.is<Copy>() && !node.is<Fill>()) removed.push_back(node.name);
            continue;
        }
        Node::forEachInput(node, markRead);
        for (const Write& write : node.writes) markRead(write.otherwise);
        kept.push_back(std::move(node));
    }
    std::ranges::reverse(kept);
    std::ranges::reverse(removed);
    graph.setNodes(std::move(kept));
    emptyUnusedRecipes(graph);
    return removed;
}

} // namespace lacquer::plan
