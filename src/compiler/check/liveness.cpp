#include "check/define.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <ranges>

namespace lacquer::check {
namespace {

using Kind = Step::Kind;

bool alwaysRuns(const Step& step) {
    return !step.condition && (!step.repeat || (step.repeat->slots.empty() && (*step.repeat)({}, 0) >= 1));
}

// Which targets hold a value that something later reads, going backward through the steps.
class Liveness {
public:
    Liveness(const Technique& technique, bool hasConstants) : technique_(technique), hasConstants_(hasConstants) {}

    std::set<int> live;
    std::set<int> readLater; ///< With an `age`, so that a later frame reads what this one leaves.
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
        const auto isLive = [&](const Ref& ref) {
            return ref.target >= 0 && (live.contains(ref.target) || technique_.targets[ref.target].supplies);
        };
        if (!std::ranges::any_of(step.targets, isLive) && !isLive(step.depth) &&
            !(step.used && step.used->hasEffects()))
            return;
        useful.insert(&step);
        // With other constants, a shader may discard.
        const bool whole = step.leavesNothing(step.binding.get()) && (!hasConstants_ || !step.clear.empty());
        for (const Ref& ref : step.targets) {
            const Target& target = technique_.targets[ref.target];
            if (certain && whole && target.dimensions() == 0 && !(step.desc.once && target.history))
                live.erase(ref.target);
        }
        // With other constants, a shader may read what it now leaves alone.
        for (const Input& input : step.binding && !hasConstants_ ? step.binding->inputs : step.inputs)
            (input.from.age > 0 ? readLater : live).insert(input.from.target);
        live.insert(step.depth.target); // Its tests read it.
        if (step.used)
            for (const model::SharedTarget& shared : step.used->shared)
                live.insert(indexOf(technique_.targets, shared.name));
    }

    const Technique& technique_;
    bool hasConstants_;
};

} // namespace

std::set<const Step*> traceLiveness(Technique& technique, bool hasConstants) {
    Liveness liveness(technique, hasConstants);
    std::set<int> atEnd{OutputTarget, SceneDepth};
    for (int index = 0; index < std::ssize(technique.targets); ++index)
        if (technique.targets[index].scope != Scope::Local || technique.targets[index].supplies) atEnd.insert(index);
    // History that is live at the start is live at the end of the frame before.
    for (std::size_t before = 0; before != atEnd.size();) {
        before = atEnd.size();
        liveness.live = atEnd;
        liveness.walk(technique.steps, true);
        for (const int index : liveness.live)
            if (index >= 0 && technique.targets[index].history) atEnd.insert(index);
        atEnd.insert(liveness.readLater.begin(), liveness.readLater.end());
    }
    // What a `once` step has drawn could not be had again, if the host came to expose it.
    model::forEachStep(technique.steps, [&](const Step& step) {
        for (const Ref& ref : step.attached())
            if (step.desc.once) liveness.live.insert(ref.target);
    });
    for (int index = 0; index < std::ssize(technique.targets); ++index) {
        Target& target = technique.targets[index];
        target.historyIsRead = liveness.live.contains(index) || target.scope != Scope::Local || target.oldestAge > 0;
    }
    return std::move(liveness.useful);
}

} // namespace lacquer::check
