// Each of the neighbours keeps its own params and images, and the first stands for them all in other things.

#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {

int joinedCount(const Lowering& in, int first) {
    const std::span<const UseInput> uses = std::span(in.view.setup.uses).subspan(first);
    const auto runsAlone = [](const UseInput& use) { return use.definition->joinableSource.empty(); };
    return std::max(static_cast<int>(std::ranges::find_if(uses, runsAlone) - uses.begin()), 1);
}

Incoming lowerJoined(Lowering& in, int first, int count, const Incoming& picture) {
    UseInput all = in.view.setup.uses[first];
    all.name += "+" + std::to_string(count - 1);
    all.images.clear();
    std::vector<const model::Definition*> definitions;
    std::vector<InstanceId> instances;
    for (int position = first; position < first + count; ++position) {
        const UseInput& use = in.view.setup.uses[position];
        definitions.push_back(use.definition.get());
        instances.push_back(in.variables.addUse(use, position, in.view.slots[position], in.size));
        all.images.insert(all.images.end(), use.images.begin(), use.images.end());
    }
    all.definition = in.planner.library.joined(definitions);
    return lowerUse(in, all, in.variables.addJoined(*all.definition, instances, in.size), picture);
}

} // namespace lacquer::plan::lowering
