#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {

void SceneDepthFit::fitTo(int index) {
    if (step_.depth.target != model::SceneDepth) return;
    Lowering& in = run_.in;
    if (!scene_) {
        original_ = &stateOf(run_, step_.depth);
        scene_ = run_.targets[model::SceneDepth] = step_.desc.once ? &in.targets.emplace_back(*original_) : original_;
    }
    ValueDesc like = scene_->like;
    if (!step_.targets.empty()) {
        const Place first = placeOf(run_, step_.targets[0], index, 0);
        const ValueDesc color = partLike(in, *first.target, first.part);
        like.desc.samples = color.desc.samples;
        if (!in.graph.haveOneSize(color, like)) like.sizeClass = color.sizeClass;
        like.desc.size = color.desc.size;
    }
    if (copy_ && copy_->like.desc == like.desc && in.graph.haveOneSize(copy_->like, like)) return;
    leaveCopy();

    const bool sameSize = in.graph.haveOneSize(like, scene_->like);
    const bool fits = sameSize && like.desc == scene_->like.desc;
    fitted_ = scene_->parts[0];
    if (!fits && sameSize && like.desc.samples == 1)
        fitted_ = in.build.move(fitted_, like);
    else if (!fits)
        fitted_ = in.build.copy(fitted_, like, Space::Data);

    if (sameSize && (fits || step_.changesDepthTarget(run_.bind(step_)))) {
        scene_->like = like;
        scene_->parts = {fitted_};
        return;
    }
    copy_ = &in.targets.emplace_back(TargetState{.name = scene_->name, .like = like, .parts = {fitted_}});
    run_.targets[model::SceneDepth] = copy_;
    if (!sameSize) run_.unscaledDepth = scene_;
    lastIndex_ = index;
}

void SceneDepthFit::finish() {
    leaveCopy();
    if (original_) run_.targets[model::SceneDepth] = original_;
}

// Only the depths that the step changed go back, so that the others keep their detail.
void SceneDepthFit::leaveCopy() {
    const TargetState* copy = std::exchange(copy_, nullptr);
    if (!copy) return;
    run_.targets[model::SceneDepth] = scene_;
    run_.unscaledDepth = nullptr;
    if (!step_.desc.depth.clear && !step_.writesDepth(run_.bind(step_))) return;

    Node node = stepNode(run_, step_, Copy{.copying = shader::Copying::Changes}, lastIndex_);
    node.name += " (into scene.depth)";
    node.step->listened = false;
    node.raster.depthWrite = true;
    for (const ValueId each : {copy->parts[0], fitted_}) node.reads.push_back({run_.in.build.resolved(each), "source"});
    const Place place{scene_};
    commit(run_, std::move(node), {&place, 1}, Coverage::Partial);
}

} // namespace lacquer::plan::lowering
