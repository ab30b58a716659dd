#include "cli/idle_options.hpp"

#include "cli/command.hpp"
#include "cli/walk.hpp"

#include <lacquer/detail/text.hpp>

#include <set>

namespace lacquer::cli {
namespace {

/// Those that are switched on, in views that are active.
std::vector<const Use*> runningUses(const stage::Stage& stage) {
    std::vector<const Use*> uses;
    for (RenderView* view : stage.views())
        for (std::size_t position = 0; view->active() && position < view->chain().size(); ++position)
            if (const Use& use = view->chain().at(position); use.enabled()) uses.push_back(&use);
    return uses;
}

/// The qualities that compositors offer, with those of the compositors that they use.
struct Qualities {
    Renderer& renderer;
    std::vector<std::string> names{};
    std::set<std::string> filesSeen{};

    void add(const CompositorDesc& compositor) {
        if (!filesSeen.insert(compositor.where.file).second) return;
        for (const TechniqueDesc& technique : compositor.techniques)
            if (!technique.quality.empty() && std::ranges::count(names, technique.quality.text) == 0)
                names.push_back(technique.quality.text);
        forEachStep(compositor, [this](const StepDesc& step) {
            if (!step.use.empty()) add(*renderer.loadCompositor(step.use));
        });
    }
};

void checkQuality(const std::string& quality, const stage::Stage& stage, Diagnostics& warnings) {
    if (quality.empty()) return;
    Qualities offered{stage.renderer()};
    for (const Use* use : runningUses(stage)) offered.add(use->compositor());
    if (std::ranges::count(offered.names, quality) > 0) return;
    const std::string others = offered.names.empty() ? "" : "; the qualities are " + join(offered.names);
    warnings.push_back(warning("--quality chooses nothing, as no technique here has " + quote(quality) + others));
}

void checkSets(const std::vector<std::string>& sets, const stage::Stage& stage, Diagnostics& warnings) {
    const std::vector<const Use*> running = runningUses(stage);
    std::map<std::string, std::string> values;
    for (const std::string& text : sets) {
        const stage::Assignment set(text);
        const std::string name = set.use + "." + set.param;
        if (const auto [earlier, isFirst] = values.emplace(name, set.value); !isFirst && earlier->second != set.value)
            warnings.push_back(repeatWarning("--set " + name));
        if (std::ranges::none_of(running, [&](const Use* use) { return set.pathIn(*use).has_value(); }))
            warnings.push_back(
                warning("--set " + name + " changes nothing, as " + quote(set.use) + " is switched off"));
    }
}

bool dispatches(const PlanReport& plan) {
    return std::ranges::any_of(plan.views, [](const ViewReport& view) {
        return std::ranges::count(view.passes, "dispatch", &PassReport::kind) > 0;
    });
}

} // namespace

Diagnostics idleOptions(const stage::Options& options, const stage::Stage& stage, double timeSeconds) {
    Diagnostics warnings = stage.standInWarnings();
    checkQuality(options.quality, stage, warnings);
    checkSets(options.sets, stage, warnings);
    const auto showsPicture = [&](const RenderView* view) { return stage.sceneOf(*view) == nullptr; };
    if (!options.depth.empty() && std::ranges::none_of(stage.views(), showsPicture))
        warnings.push_back(warning("--depth changes nothing, as no view shows a picture"));
    if (options.compute == ComputePolicy::WherePossible && !dispatches(stage.renderer().plan(timeSeconds)))
        warnings.push_back(warning("--compute always changes nothing: it needs a step that allows it, optimising, and "
                                   "a device with compute shaders (for 'plan', --device)"));
    return warnings;
}

} // namespace lacquer::cli
