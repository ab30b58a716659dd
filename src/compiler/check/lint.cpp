#include "check/define.hpp"

#include <lacquer/detail/text.hpp>

#include <ranges>

namespace lacquer::check {
namespace {

using Kind = Step::Kind;

const Binding* bindingOf(const Step& step) { return step.binding.get(); }

bool alwaysRuns(const Step& step) {
    return !step.condition && (!step.repeat || (step.repeat->slots.empty() && (*step.repeat)({}, 0) >= 1));
}

void forEachExpression(const Step& step, const std::function<void(const Expression&)>& visit) {
    step.forEachExpression(bindingOf(step), visit);
    if (step.condition) visit(*step.condition);
    for (const Step& inner : step.steps) forEachExpression(inner, visit);
}

// Which targets hold a value that something later reads, going backward through the steps.
class Liveness {
public:
    Liveness(const Technique& technique, bool hasConstants) : technique_(technique), hasConstants_(hasConstants) {}

    std::set<int> live;
    std::set<const Step*> useful;

    void walk(const std::vector<Step>& steps, bool certain) {
        for (const Step& step : std::views::reverse(steps)) {
            if (step.kind != Kind::Group)
                visit(step, certain && alwaysRuns(step));
            else if (!step.repeat)
                walk(step.steps, certain && alwaysRuns(step));
            else
                walkRepeated(step.steps);
        }
    }

private:
    // Each round may read what the one before it wrote.
    void walkRepeated(const std::vector<Step>& steps) {
        std::size_t before = 0;
        do {
            before = live.size();
            walk(steps, false);
        } while (live.size() > before);
    }

    void visit(const Step& step, bool certain) {
        const auto isLive = [&](const Ref& ref) { return ref.target >= 0 && live.contains(ref.target); };
        if (!std::ranges::any_of(step.targets, isLive) && !isLive(step.depth) &&
            !(step.used && step.used->hasEffects()))
            return;
        useful.insert(&step);
        const bool whole =
            step.rect.empty() && (!step.desc.clear.empty() || (step.replaces(bindingOf(step)) && !hasConstants_));
        for (const Ref& ref : step.targets) {
            const Target& target = technique_.targets[ref.target];
            if (certain && whole && target.dimensions() == 0 && !(step.desc.once && target.history))
                live.erase(ref.target);
        }
        // With other constants, a shader may read what it now leaves alone.
        for (const Input& input : bindingOf(step) && !hasConstants_ ? bindingOf(step)->inputs : step.inputs)
            live.insert(input.from.target);
        live.insert(step.depth.target); // Its tests read it.
    }

    const Technique& technique_;
    bool hasConstants_;
};

void warn(Diagnostics& diagnostics, const Location& where, std::string message) {
    diagnostics.push_back({where, std::move(message), Severity::Warning});
}

void findUnread(Technique& technique, bool hasConstants, Diagnostics& diagnostics) {
    Liveness liveness(technique, hasConstants);
    std::set<int> atEnd{OutputTarget, SceneDepth};
    for (int index = 0; index < std::ssize(technique.targets); ++index)
        if (technique.targets[index].scope != Scope::Local) atEnd.insert(index);
    // History that is live at the start is live at the end of the frame before.
    for (std::size_t before = 0; before != atEnd.size();) {
        before = atEnd.size();
        liveness.live = atEnd;
        liveness.walk(technique.steps, true);
        for (const int index : liveness.live)
            if (index >= 0 && technique.targets[index].history) atEnd.insert(index);
    }
    for (int index = 0; index < std::ssize(technique.targets); ++index)
        technique.targets[index].historyIsRead =
            liveness.live.contains(index) || technique.targets[index].scope != Scope::Local;
    forEachStep(technique.steps, [&](const Step& step) {
        if (!liveness.useful.contains(&step))
            warn(diagnostics, step.desc.where, "the result of step " + quote(step.name) + " is never used");
    });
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
        findUnread(technique, hasConstants, diagnostics);
        forEachStep(technique.steps, [&](const Step& step) { findIdleRepeat(step, diagnostics); });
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
