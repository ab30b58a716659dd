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
    if (!desc || !desc->levels.empty() || !desc->layers.empty()) return false;
    const Format format = desc->format.value_or(Format::Rgba16F);
    if (target.text == step.depth.target.text || !step.condition.empty() || !step.repeat.empty()) return false;
    return !drawsOver(files, step, target, format);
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

bool drawsOver(const Files& files, const StepDesc& step, const Text& target, Format format) {
    const bool hasStencil = format == Format::Depth24Stencil8 || format == Format::Depth32FStencil8;
    if (!step.rect.empty()) return true;
    if (target.text == step.depth.target.text)
        return !step.depth.clear || (hasStencil && !(step.stencil && step.stencil->clear));
    if (!step.clear.empty()) return false;
    if (!step.channels.empty() || step.blend != Blend{} || !step.depth.target.empty() || hasStencil) return true;
    if (!step.shader.empty()) return !step.vertex.empty() || mentions(files[step.shader.text], "discard");
    return !step.copy && step.use.empty();
}

bool changesDepthTarget(const Files& files, const StepDesc& step) {
    return writesDepth(files, step) || step.depth.clear || writesStencil(step.stencil.value_or(StencilDesc{}));
}

Access accessOf(const ViewRun& view, const Compositor& file, const StepDesc& step) {
    Access access = accessOf(view, file, step.steps);
    if (!step.use.empty()) {
        const Compositor& used = view.compositor(step.use);
        access = accessOf(view, used, used.steps);
        for (Names* keys : {&access.reads, &access.writes, &access.readsEarlier})
            std::erase_if(*keys,
                          [](const std::string& key) { return nameOfKey(key) == key && !key.starts_with("scene."); });
    }
    if (!step.condition.empty() || !step.repeat.empty())
        access.reads.insert(access.writes.begin(), access.writes.end());
    for (const InputDesc& input : step.copy ? std::vector{*step.copy} : step.inputs)
        (input.age == 0 ? access.reads : access.readsEarlier).insert(keyOf(file, input.from));
    for (const Text& target : step.targets) {
        access.writes.insert(keyOf(file, target));
        if (!replaces(view.world.files, file, step, target)) access.reads.insert(keyOf(file, target));
    }
    if (!step.depth.target.empty()) {
        access.reads.insert(keyOf(file, step.depth.target));
        if (changesDepthTarget(view.world.files, step) && !(step.once && step.depth.target.text == "scene.depth"))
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
        all.readsEarlier.merge(access.readsEarlier);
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
