// How targets start a frame: the manual's "Targets", "Sizes" and "History", and the start of "Global targets".

#include "reference/access.hpp"
#include "reference/once.hpp"
#include "reference/sampling.hpp"

namespace lacquer::reference {
namespace {

Extent sizeOf(Instance& self, const TargetDesc& desc, Extent arriving) {
    const auto side = [](double exact) { return std::max(static_cast<int>(std::floor(exact)), 1); };
    if (desc.size.size() == 1) return arriving;
    if (desc.size.size() == 2) return {side(self.number(desc.size[0])), side(self.number(desc.size[1]))};
    const Extent of = desc.of.empty() ? self.size : self.named(desc.of).buffer.shape.size;
    const std::vector<Expr> scale = desc.scale.empty() ? std::vector<Expr>{1} : desc.scale;
    const int height = side(of.height * self.number(scale.back()) + 1e-6);
    return {desc.layers.text == "cube" ? height : side(of.width * self.number(scale.front()) + 1e-6), height};
}

Shape shapeOf(Instance& self, const TargetDesc& desc, Extent arriving) {
    const auto count = [&](const Expr& expression) {
        return expression.empty() ? 1 : std::max(static_cast<int>(self.number(expression)), 1);
    };
    Shape shape{sizeOf(self, desc, arriving), desc.format.value_or(Format::Rgba16F), count(desc.samples)};

    shape.levels = desc.levels.text == "all" ? shape.allLevels() : count(desc.levels);
    if (desc.layers.empty()) return shape;
    shape.kind = desc.layers.text == "cube" ? TextureKind::Cube : TextureKind::Array;
    shape.layers = desc.layers.text == "cube" ? 6 : count(desc.layers);
    return shape;
}

// The steps of the compositors that it uses are not its own.
bool hasStepToWrite(const Instance& self, const std::string& global) {
    bool found = false;
    forEachStep(self.file.steps, [&](const StepDesc& whole) {
        StepDesc step = whole;
        step.use = {};
        step.steps.clear();
        found |= accessOf(self.view, self.file, step).writes.contains("global:" + global);
    });
    return found;
}

int oldestAge(const Compositor& file, const std::string& target) {
    int oldest = 0;
    forEachStep(file.steps, [&](const StepDesc& step) {
        for (const InputDesc& input : step.copy ? std::vector{*step.copy} : step.inputs)
            if (withoutSubscripts(input.from.text) == target) oldest = std::max(oldest, input.age);
    });
    return oldest;
}

Target& startGlobal(Instance& self, const TargetDesc& desc, const Target& cleared) {
    ViewRun& view = self.view;
    const std::string& name = desc.name.text;
    GlobalTarget& global = view.memory.globals[name];
    if (global.left.clearedIn < 0 || global.left.buffer.shape != cleared.buffer.shape)
        global = {cleared, cleared.buffer};
    if (!view.globalCopies.contains(name) && hasStepToWrite(self, name))
        view.globalCopies[name] = {desc.history ? global.atFrameStart : cleared.buffer, desc.data, desc.history,
                                   global.left.clearedIn};
    return view.globalCopies.contains(name) ? view.globalCopies[name] : global.left;
}

} // namespace

void Instance::start(const Picture& arriving, const Sampling& sampling) {
    UseMemory& own = memory();
    std::map<std::string, Target> lastFrame = std::exchange(own.targets, {});
    std::map<std::string, int> clearings;
    for (const TargetDesc& desc : file.targets) {
        const std::string& name = desc.name.text;
        const Target cleared{Buffer(shapeOf(*this, desc, arriving.surface.size)), desc.data, desc.history,
                             view.memory.frame};
        if (desc.scope == Scope::Global) {
            targets[name] = &startGlobal(*this, desc, cleared);
        } else if (desc.scope == Scope::Chain && view.chainTargets.contains(name)) {
            targets[name] = view.chainTargets[name];
        } else {
            Target& target = own.targets[name] = cleared;
            if (const Target& last = lastFrame[name];
                desc.history && last.history && last.buffer.shape == cleared.buffer.shape) {
                target.buffer = last.buffer;
                target.clearedIn = last.clearedIn;
                target.earlier = last.earlier;
            }
            target.earlier.insert(target.earlier.begin(), target.buffer);
            target.earlier.resize(oldestAge(file, name), cleared.buffer);
            targets[name] = &target;
            if (desc.scope == Scope::Chain) view.chainTargets[name] = &target;
        }
        if (targets[name]->history) {
            clearings[name] = targets[name]->clearedIn;
            historyValid &= own.clearingsSeen.contains(name) && own.clearingsSeen[name] == clearings[name];
        }
        if (targets[name]->history || desc.scope == Scope::Global) view.outcome.remembers = true;
        if (desc.scope != Scope::Local) origins[keyOf(file, name)].fleeting = true;
    }
    own.clearingsSeen = clearings;
    own.ranIn = view.memory.frame;

    Target& input = named("input");
    fill(input.buffer.part(), file.inputSpace, arriving, sampling);
    if (named("output").history) return;
    fill(named("output").buffer.part(), Space::Data, {input.buffer.part(), Space::Data, input.data});
    origins["output"] = originOfInput(*this, {.from = "input"});
}

Picture Instance::result() { return {named("output").buffer.part(), file.outputSpace, named("output").data}; }

} // namespace lacquer::reference
