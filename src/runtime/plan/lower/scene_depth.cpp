// An author cannot know the size and samples of the view's scene, so `scene.depth` is made to fit the step.

#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

// Only the depths that the step changed, so that the others keep their detail.
void writeBack(Run& run, const Step& step, TargetState& scene, ValueId before, ValueId after, int index) {
    Builder& build = run.in.build;
    Node node = stepNode(run, step, Copy{.copying = shader::Copying::Changes}, index);
    node.name += " (into scene.depth)";
    node.step->listened = false;
    node.raster.depthWrite = true;
    for (const ValueId each : {after, before}) node.reads.push_back({build.resolved(each), "source"});
    const Place place{&scene};
    commit(run, std::move(node), {&place, 1}, Coverage::Partial);
}

} // namespace

void lowerAgainstSceneDepth(Run& run, const Step& step, int index, const std::function<void()>& lowerRounds) {
    Lowering& in = run.in;
    TargetState& scene = stateOf(run, step.depth);
    ValueDesc like = scene.like;
    if (!step.targets.empty()) {
        const Place first = placeOf(run, step.targets[0], index, 0);
        const ValueDesc color = partLike(in, *first.target, first.part);
        like.desc.samples = color.desc.samples;
        if (color.desc.size != like.desc.size) like.sizeClass = color.sizeClass;
        like.desc.size = color.desc.size;
    }
    const bool sameSize = like.desc.size == scene.like.desc.size;
    ValueId fitted = scene.parts[0];
    if (like.desc != scene.like.desc)
        fitted =
            sameSize && like.desc.samples == 1 ? in.build.move(fitted, like) : in.build.copy(fitted, like, Space::Data);

    if (sameSize && !step.desc.once && (like.desc == scene.like.desc || step.changesDepthTarget(run.bind(step)))) {
        scene.like = like;
        scene.parts = {fitted};
        return lowerRounds();
    }
    TargetState& own = in.targets.emplace_back(TargetState{.name = scene.name, .like = like, .parts = {fitted}});
    run.targets[model::SceneDepth] = &own;
    lowerRounds();
    run.targets[model::SceneDepth] = &scene;
    const bool changesDepths = step.desc.depth.clear || step.writesDepth(run.bind(step));
    if (changesDepths && !step.desc.once) writeBack(run, step, scene, fitted, own.parts[0], index);
}

} // namespace lacquer::plan::lowering
