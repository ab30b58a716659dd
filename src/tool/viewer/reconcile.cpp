#include "viewer/reconcile.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>

namespace lacquer::viewer {
namespace {

Value valueIn(const UseDesc& use, const std::string& name) {
    const int found = indexOf(use.params, name);
    return found < 0 ? Value{} : use.params[found].value;
}

/// An image's path is relative to the file that names it, which only `Chain::insert` can be told.
bool canBecome(const Use& use, const UseDesc& wanted) {
    const UseDesc has = use.describe();
    return use.name() == stage::nameOf(wanted) && has.use.text == wanted.use.text &&
           has.use.where.file == wanted.use.where.file &&
           std::ranges::all_of(use.compositor().images, [&](const ImageDesc& image) {
               return valueIn(has, image.name.text) == valueIn(wanted, image.name.text);
           });
}

void setValues(Use& use, const UseDesc& wanted) {
    const UseDesc has = use.describe();
    for (const ParamDesc& param : use.compositor().params) {
        const std::string& name = param.name.text;
        const Value value = valueIn(wanted, name);
        try {
            if (value != valueIn(has, name)) value.empty() ? use.reset(name) : use.set(name, value);
        } catch (const Error&) {
            use.reset(name); // Its type or range has been edited since.
        }
    }
    if (has.startSeconds != wanted.startSeconds) use.restart(wanted.startSeconds);
    if (use.enabled() != wanted.enabled) use.setEnabled(wanted.enabled);
}

void reconcileChain(Chain& chain, const std::vector<UseDesc>& wanted) {
    for (std::size_t position = 0; position < wanted.size(); ++position) {
        std::size_t found = position;
        while (found < chain.size() && !canBecome(chain.at(found), wanted[position])) ++found;
        if (found == chain.size()) {
            chain.insert(position, wanted[position]);
            continue;
        }
        if (found != position) chain.move(chain.at(found), position);
        setValues(chain.at(position), wanted[position]);
    }
    while (chain.size() > wanted.size()) chain.remove(chain.at(wanted.size()));
}

void reconcileView(stage::Stage& stage, RenderView& view, const ViewDesc& has, const ViewDesc& wanted) {
    if (has.scene.text != wanted.scene.text) stage.show(view, wanted.scene);
    const scene::Scene* scene = stage.sceneOf(view);
    ViewDesc settings = wanted;
    settings.chain.clear();
    settings.camera = wanted.camera.value_or(scene != nullptr ? scene->camera() : Camera{});
    // These two are the scene's to set.
    settings.sceneSpace = view.settings().sceneSpace;
    settings.inputs = view.settings().inputs;
    view.settings() = std::move(settings);
    reconcileChain(view.chain(), wanted.chain);
}

void reconcileViews(stage::Stage& stage, RenderTarget& target, const std::vector<ViewDesc>& has,
                    const std::vector<ViewDesc>& wanted) {
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        if (at < has.size())
            reconcileView(stage, target.view(at), has[at], wanted[at]);
        else
            stage.addView(target, wanted[at]);
    }
    while (target.viewCount() > wanted.size()) stage.removeView(target.view(wanted.size()));
}

bool sameInputs(const std::vector<ViewDesc>& has, const std::vector<ViewDesc>& wanted) {
    for (std::size_t at = 0; at < std::min(has.size(), wanted.size()); ++at)
        if (!std::ranges::equal(has[at].inputs, wanted[at].inputs, {}, &Text::text, &Text::text)) return false;
    return true;
}

bool sameTarget(const TextureTargetDesc& has, const TextureTargetDesc& wanted) {
    return has.name.text == wanted.name.text && has.size == wanted.size && has.format == wanted.format &&
           has.space == wanted.space && sameInputs(has.views, wanted.views);
}

} // namespace

void replace(stage::Stage& stage, RenderTarget& target, const LayoutDesc& layout) {
    const auto load = [&](const std::vector<ViewDesc>& views) {
        for (const ViewDesc& view : views)
            for (const UseDesc& use : view.chain) (void)stage.renderer().loadCompositor(use.use);
    };
    for (const TextureTargetDesc& texture : layout.targets) load(texture.views);
    load(layout.views);
    stage.replace(layout, target);
}

void reconcile(stage::Stage& stage, RenderTarget& target, const LayoutDesc& layout) {
    const LayoutDesc has = stage.describe();
    if (!std::ranges::equal(has.targets, layout.targets, sameTarget) || !sameInputs(has.views, layout.views))
        return replace(stage, target, layout);
    for (std::size_t at = 0; at < layout.targets.size(); ++at) {
        const std::vector<RenderTarget*> all = stage.renderer().targets();
        RenderTarget& texture = **std::ranges::find(all, layout.targets[at].name.text, &RenderTarget::name);
        reconcileViews(stage, texture, has.targets[at].views, layout.targets[at].views);
    }
    reconcileViews(stage, target, has.views, layout.views);
}

} // namespace lacquer::viewer
