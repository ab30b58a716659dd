#include "reference/access.hpp"

#include "reference/expression.hpp"

namespace lacquer::reference {
namespace {

bool writesStencil(const StencilDesc& stencil) {
    const auto changes = [](const StencilOps& ops) {
        return ops.fail != StencilOp::Keep || ops.depthFail != StencilOp::Keep || ops.pass != StencilOp::Keep;
    };
    return stencil.clear || changes(stencil.front) || changes(stencil.back.value_or(StencilOps{}));
}

// Whether nothing that the target held before can be left in it.
bool replaces(const Files& files, const Compositor& file, const StepDesc& step, const Text& target) {
    const TargetDesc* desc = file.target(withoutSubscripts(target.text));
    if (!desc || !desc->levels.empty() || target.text.ends_with("]")) return false;
    if (factsOf(desc->format.value_or(Format::Rgba16F)).encoding == Encoding::Depth) return false;
    if (!step.condition.empty() || !step.rect.empty()) return false;
    if (!step.clear.empty()) return true;
    if (!step.repeat.empty() || !step.channels.empty() || step.blend != Blend{} || !step.depth.target.empty())
        return false;
    return step.copy || !step.use.empty() || (!step.shader.empty() && !mentions(files[step.shader.text], "discard"));
}

} // namespace

std::string keyOf(const Compositor& file, const Text& name) {
    const std::string whole = withoutSubscripts(name.text);
    const Scope scope = file.target(whole) ? file.target(whole)->scope : Scope::Local;
    return (scope == Scope::Chain ? "chain:" : scope == Scope::Global ? "global:" : "") + whole;
}

std::string nameOfKey(const std::string& key) { return key.substr(key.find(':') + 1); }

bool writesDepth(const Files& files, const StepDesc& step) {
    return step.depth.write.value_or(!step.callback.empty() ||
                                     (!step.shader.empty() && mentions(files[step.shader.text], "gl_FragDepth")));
}

Access accessOf(const ViewRun& view, const Compositor& file, const StepDesc& step) {
    Access access = accessOf(view, file, step.steps);
    if (!step.use.empty()) {
        const Compositor& used = view.compositor(step.use);
        access = accessOf(view, used, used.steps);
        for (Names* keys : {&access.reads, &access.writes})
            std::erase_if(*keys,
                          [](const std::string& key) { return nameOfKey(key) == key && !key.starts_with("scene."); });
    }
    if (!step.condition.empty() || !step.repeat.empty())
        access.reads.insert(access.writes.begin(), access.writes.end());
    for (const InputDesc& input : step.inputs) access.reads.insert(keyOf(file, input.from));
    if (step.copy) access.reads.insert(keyOf(file, step.copy->from));
    for (const Text& target : step.targets) {
        access.writes.insert(keyOf(file, target));
        if (!replaces(view.world.files, file, step, target)) access.reads.insert(keyOf(file, target));
    }
    if (!step.depth.target.empty()) {
        access.reads.insert(keyOf(file, step.depth.target));
        if (writesDepth(view.world.files, step) || step.depth.clear ||
            writesStencil(step.stencil.value_or(StencilDesc{})))
            access.writes.insert(keyOf(file, step.depth.target));
    }
    return access;
}

Access accessOf(const ViewRun& view, const Compositor& file, std::span<const StepDesc> steps) {
    Access all;
    for (const StepDesc& step : steps) {
        Access access = accessOf(view, file, step);
        for (const std::string& key : access.reads)
            if (!all.writes.contains(key)) all.reads.insert(key);
        all.writes.merge(access.writes);
    }
    return all;
}

void forEachStep(std::span<const StepDesc> steps, const std::function<void(const StepDesc&)>& visit) {
    for (const StepDesc& step : steps) {
        visit(step);
        forEachStep(step.steps, visit);
    }
}

} // namespace lacquer::reference
