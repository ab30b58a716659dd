#include "model/definition.hpp"

#include <algorithm>
#include <set>

namespace lacquer::model {
namespace {

void addOnce(std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
}

HostNeeds::Callback callbackOf(const Step& step, const Technique& technique) {
    HostNeeds::Callback callback{.name = step.desc.callback.text,
                                 .isOpaque = !step.desc.depth.none && step.desc.blend == Blend{}};
    for (const Ref& ref : step.targets) {
        const std::optional<ReservedTarget> buffer = technique.targets[ref.target].supplies;
        callback.supplies.emplace_back(buffer ? reservedTargets[*buffer] : "");
    }
    return callback;
}

void gatherNeeds(const Definition& definition, HostNeeds& needs, std::set<const Definition*>& seen) {
    if (!seen.insert(&definition).second) return;
    for (const Technique& technique : definition.techniques) {
        for (const Target& target : technique.targets)
            if (target.isHostBuffer()) addOnce(needs.buffers, target.name);
        forEachStep(technique.steps, [&](const Step& step) {
            if (step.used) gatherNeeds(*step.used, needs, seen);
            addOnce(needs.cameras, step.desc.camera.text);
            for (const UniformSource& uniform : step.uniforms) addOnce(needs.cameras, uniform.camera);
            if (step.kind == Step::Kind::Callback &&
                std::ranges::count(needs.callbacks, step.desc.callback.text, &HostNeeds::Callback::name) == 0)
                needs.callbacks.push_back(callbackOf(step, technique));
        });
    }
}

} // namespace

HostNeeds needsOf(const Definition& definition) {
    HostNeeds needs;
    std::set<const Definition*> seen;
    gatherNeeds(definition, needs, seen);
    return needs;
}

} // namespace lacquer::model
