#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {

Place gatherLayers(Lowering& in, const Place& place) {
    TargetState& target = *place.target;
    ValueDesc like = target.like;
    like.desc.kind = target.kind;
    like.desc.layers = target.layers;
    const bool isBlank = !target.start && std::ranges::count(target.parts, ValueId::None) == std::ssize(target.parts);
    ValueId value = ValueId::None;
    if (isBlank) {
        value = in.build.blank(like);
    } else if (target.levels == 1) {
        value = whole(in, target);
    } else {
        std::vector<ValueId> layers(target.layers);
        for (int layer = 0; layer < target.layers; ++layer) layers[layer] = current(in, target, layer * target.levels);
        value = in.build.gather(layers, like);
    }
    return {&in.targets.emplace_back(TargetState{.name = target.name, .like = like, .parts = {value}}), 0, place.space};
}

void splitLayers(Run& run, const Step& step, int index, const Place& gathered, const Place& place) {
    TargetState& target = *place.target;
    const ValueId value = gathered.target->parts[0];
    for (int layer = 0; layer < target.layers; ++layer) {
        Node node = stepNode(run, step, Extract{layer}, index);
        node.name += " (layer " + std::to_string(layer) + ")";
        node.step->listened = false;
        node.reads = {{value}};
        const Place part{&target, layer * target.levels, place.space};
        commit(run, std::move(node), {&part, 1}, Coverage::Whole);
        showResults(run, step, {&part, 1});
    }
    // A step that samples the whole can then have it as it is, and the layers' own copies go unread.
    if (target.levels > 1 || run.at.region != RegionId::Always) return;
    target.gathered = value;
    target.gatheredParts = target.parts;
}

} // namespace lacquer::plan::lowering
