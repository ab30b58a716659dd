#include "check/define.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::check {
namespace {

const Binding* bindingOf(const Step& step) { return step.binding.get(); }

void forEachExpression(const Step& step, const std::function<void(const Expression&)>& visit) {
    step.forEachExpression(bindingOf(step), visit);
    if (step.condition) visit(*step.condition);
    for (const Step& inner : step.steps) forEachExpression(inner, visit);
}

void warn(Diagnostics& diagnostics, const Location& where, std::string message) {
    diagnostics.push_back({where, std::move(message), Severity::Warning});
}

void findIdleRepeat(const Step& step, Diagnostics& diagnostics) {
    if (!step.repeat || !step.replaces(bindingOf(step)) || (step.repeat->slots.empty() && (*step.repeat)({}, 0) < 2))
        return;
    bool feedsItself = false;
    for (const Input& input : bindingOf(step) ? bindingOf(step)->inputs : step.inputs)
        feedsItself |= std::ranges::count(step.targets, input.from.target, &Ref::target) > 0;
    bool placedByIndex = false;
    for (const Ref& target : step.targets) placedByIndex |= !target.subscripts.empty();
    bool usesIndex = false;
    forEachExpression(step, [&](const Expression& expression) { usesIndex |= expression.uses(IndexSlot); });
    if (feedsItself || (usesIndex && placedByIndex) || (step.used && step.used->hasEffects())) return;
    warn(diagnostics, step.desc.repeat.where,
         "repeating step " + quote(step.name) +
             " changes nothing: each round replaces the last, which it does not read");
}

} // namespace

void lint(Definition& definition, const std::string& shaderText, Diagnostics& diagnostics) {
    std::set<int> slots;
    const auto note = [&](const Expression& expression) {
        slots.insert(expression.slots.begin(), expression.slots.end());
    };
    const std::vector<ParamDesc>& params = definition.desc.params;
    const bool hasConstants = std::ranges::any_of(params, &ParamDesc::constant);
    for (const Wire& let : definition.lets) note(let.value);
    for (Technique& technique : definition.techniques) {
        const std::set<const Step*> useful = traceLiveness(technique, hasConstants);
        forEachStep(technique.steps, [&](const Step& step) {
            if (!useful.contains(&step))
                warn(diagnostics, step.desc.where, "the result of " + step.title() + " is never used");
            findIdleRepeat(step, diagnostics);
        });
        for (const Step& step : technique.steps) forEachExpression(step, note);
        for (const Target& target : technique.targets) target.forEachExpression(note);
    }
    for (std::size_t index = 0; index < params.size(); ++index) {
        const auto first = slots.lower_bound(definition.paramSlots[index]);
        const bool used = first != slots.end() &&
                          *first < definition.paramSlots[index] + std::ssize(definition.param(index).components);
        if (!used && !(hasConstants && shaderText.find(params[index].name.text) != std::string::npos))
            warn(diagnostics, params[index].name.where, "param " + quote(params[index].name.text) + " is never used");
    }
}

} // namespace lacquer::check
