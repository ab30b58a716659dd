#include "reference/steps.hpp"

#include "reference/access.hpp"
#include "reference/draws.hpp"
#include "reference/expression.hpp"
#include "reference/once.hpp"
#include "reference/sampling.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

// Where a step stands.
struct Place {
    bool on = true; // Steps that are off are visited too: `once` steps among them still hold what they drew.
    int index = 0;
    std::string round{};       // The `index` of each group around it that repeats.
    std::string laterRounds{}; // The same, less the first rounds, and with the groups' names.
    Names writtenLater{};
};

bool followsTime(const Instance& self, const Expr& expression) { return originOfNames(self, expression.text).fleeting; }

// If the time decides its rounds, a `once` step waits until it has one to draw.
bool canRunOnce(const Instance& self, const StepDesc& step, const Place& place, const Rounds& rounds) {
    const bool choosesRounds = !step.repeat.empty() && mentions(step.condition.text, "index");
    if (followsTime(self, step.repeat) || (choosesRounds && followsTime(self, step.condition)))
        return !rounds.indices.empty();
    return !rounds.indices.empty() || rounds.onlyClears || (choosesRounds && place.on);
}

int countOf(const Instance& self, const StepDesc& step, const Place& place) {
    return step.repeat.empty() ? 1 : static_cast<int>(std::floor(self.number(step.repeat, place.index)));
}

Rounds roundsOf(const Instance& self, const StepDesc& step, const Place& place) {
    const auto allowed = [&](int index) {
        return place.on && (step.condition.empty() || self.number(step.condition, index) != 0);
    };
    const int count = countOf(self, step, place);
    Rounds rounds{.onlyClears = count <= 0 && allowed(0)};
    for (int round = 0; round < count; ++round)
        if (const int index = step.repeat.empty() ? place.index : round; allowed(index))
            rounds.indices.push_back(index);
    return rounds;
}

// Where one round of a group or of a `use` step stands.
Place within(const Instance& self, const StepDesc& step, Place place, int index, bool isLast) {
    place.index = index;
    if (!step.repeat.empty()) place.round += std::to_string(index) + ",";
    if (!step.repeat.empty() && index > 0) place.laterRounds += step.name + ":" + std::to_string(index);
    if (!isLast) place.writtenLater.merge(accessOf(self.view, self.file, step).writes);
    return place;
}

void runUse(Instance& self, const StepDesc& step, const Place& place) {
    Surface& target = *self.parts(step.targets[0], place.index).at(0);
    Instance used{self.view, self.view.compositor(step.use), step.use.text,
                  self.path + step.name + "#" + place.round + "/", target.size};
    used.filesBefore = self.filesBefore;
    bool earlier = true;
    forEachStep(self.file.steps, [&](const StepDesc& other) {
        earlier &= &other != &step;
        if (earlier && !other.use.empty()) countFiles(self.view, other.use, used.filesBefore);
    });
    used.outerRounds = self.outerRounds + place.laterRounds;
    used.bind({});
    for (const BindingDesc& param : step.params) {
        const std::string& name = param.name.text;
        const std::vector<std::string>& values = used.file.params.at(indexOf(used.file.params, name)).values;
        const auto value = std::ranges::find(values, param.components.at(0).text);
        used.params[name] = value != values.end() ? glm::dvec4(static_cast<double>(value - values.begin()))
                                                  : self.numbers(param.components, place.index);
        used.origins[name] = {};
        for (const Expr& component : param.components) {
            used.origins[name].add(component.text);
            used.origins[name].add(originOfNames(self, component.text));
        }
    }
    for (const auto& [key, origin] : self.origins)
        if (nameOfKey(key) != key || key.starts_with("scene.")) used.origins[key] = origin;
    const auto pictureOf = [&](const InputDesc& input) {
        const Space space = self.spaceOf(input.from);
        return Picture{self.contents(input, place.index).part(), space, space == Space::Data};
    };
    for (const InputDesc& input : step.inputs)
        if (input.name.text != "source") used.setImage(input.name.text, pictureOf(input), originOfInput(self, input));
    const InputDesc& source = step.inputs[indexOf(step.inputs, "source")];
    used.origins["input"] = originOfInput(self, source);
    used.start(pictureOf(source), source.sampling);

    Names writtenLater = place.writtenLater;
    writtenLater.insert(keyOf(self.file, step.targets[0]));
    runCompositor(used, writtenLater);
    fill(target, self.spaceOf(step.targets[0]), used.result());
}

// After the last step of a chain that could write a global target, the first view's picture stands for all.
void settleGlobal(ViewRun& view, const std::string& name) {
    if (!view.globalCopies.contains(name)) return;
    GlobalTarget& global = view.memory.globals.at(name);
    if (global.drawnIn == view.memory.frame)
        view.globalCopies[name].buffer = global.left.buffer;
    else
        global.left.buffer = view.globalCopies[name].buffer;
    if (view.globalsWritten.contains(name)) global.drawnIn = view.memory.frame;
}

// A later round may read what the earlier ones drew.
void runUseRounds(Instance& self, const StepDesc& step, const Place& place, const std::vector<int>& indices) {
    Origin origin = originOfStep(self, step);
    for (const int index : indices) {
        const Place round = within(self, step, place, index, index == indices.back());
        if (!step.repeat.empty() && index > 0)
            for (const std::string& key : accessOf(self.view, self.file, step).writes) self.origins[key] = origin;
        const std::size_t metBefore = self.view.onceRuns.size();
        runUse(self, step, round);
        addOnceRuns(self, step.name + "#" + round.round + "/", metBefore, origin);
    }
}

void runSteps(Instance& self, std::span<const StepDesc> steps, const Place& place);

void perform(Instance& self, const StepDesc& step, const Place& place) {
    const Rounds rounds = roundsOf(self, step, place);
    const std::vector<int>& indices = rounds.indices;
    const bool clears = !step.clear.empty() || step.depth.clear || (step.stencil && step.stencil->clear);
    const bool writes = !indices.empty() || (rounds.onlyClears && clears);
    if (writes) self.view.outcome.stepsRun.emplace(self.fileName, step.name);

    if (!step.steps.empty()) {
        // Rounds that are off are visited too, and the first is even if there are none.
        const int count = std::max(countOf(self, step, place), 1);
        for (int round = 0; round < count; ++round) {
            const int index = step.repeat.empty() ? place.index : round;
            Place inner = within(self, step, place, index, round + 1 == count);
            inner.on = std::ranges::count(indices, index) > 0;
            runSteps(self, step.steps, inner);
        }
        return;
    }
    if (!step.use.empty())
        runUseRounds(self, step, place, indices);
    else if (step.once)
        runOnce(self, step, place.round, canRunOnce(self, step, place, rounds), rounds);
    else
        drawStep(self, step, rounds);

    const Names written =
        step.use.empty() ? accessOf(self.view, self.file, step).writes : Names{keyOf(self.file, step.targets[0])};
    for (const std::string& key : written)
        if (writes && !step.once && key.starts_with("global:")) self.view.globalsWritten.insert(nameOfKey(key));
}

void runSteps(Instance& self, std::span<const StepDesc> steps, const Place& place) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const StepDesc& step = steps[at];
        Place here = place;
        here.writtenLater.merge(accessOf(self.view, self.file, steps.subspan(at + 1)).writes);
        if (!step.steps.empty() && step.condition.empty() && step.repeat.empty()) {
            perform(self, step, here);
            continue;
        }
        Origin origin = originOfStep(self, step);
        const std::size_t metBefore = self.view.onceRuns.size();
        perform(self, step, here);
        addOnceRuns(self, step.name + "#" + place.round, metBefore, origin);
        for (const std::string& key : accessOf(self.view, self.file, step).writes) {
            self.origins[key] = origin;
            if (key.starts_with("global:") && !here.writtenLater.contains(key)) settleGlobal(self.view, nameOfKey(key));
        }
    }
}

} // namespace

void runCompositor(Instance& self, const Names& writtenLater) {
    // What was kept for a step that a reload or another technique has taken away goes with it.
    Names steps;
    forEachStep(self.file.steps, [&](const StepDesc& step) {
        if (step.once || !step.use.empty()) steps.insert(step.name);
    });
    const auto isGone = [&](const std::string& key) { return !steps.contains(key.substr(0, key.find('#'))); };
    std::erase_if(self.memory().onceRuns, [&](const auto& run) { return isGone(run.first); });
    std::erase_if(self.view.uses(), [&](const auto& use) {
        return use.first.starts_with(self.path) && use.first != self.path && isGone(use.first.substr(self.path.size()));
    });
    runSteps(self, self.file.steps, {.writtenLater = writtenLater});
}

} // namespace lacquer::reference
