// What each target is made from, so that a `once` step can tell when to run again.
//
// A recipe is taken from the checked step as a whole, and not from the nodes that the step became. So it misses no
// key of the step, and it is the same at any time, although time may decide how many nodes there are.

#include "base/archive.hpp"
#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan::lowering {
namespace {

// Such a group is only a pair of brackets, and each of its steps has a recipe of its own.
bool isPlainGroup(const Step& step) { return step.kind == Step::Kind::Group && !step.condition && !step.repeat; }

// What the target is made from so far.
std::optional<RecipeId>& madeFrom(Run& run, int index) {
    const model::Target& target = run.technique->targets[index];
    if (model::isSceneBuffer(index)) return run.in.sharedRecipes[{Scope::Chain, target.name}];
    return target.scope == Scope::Local ? run.recipes[index] : run.in.sharedRecipes[{target.scope, target.name}];
}

class RecipeWriter {
public:
    explicit RecipeWriter(Run& run) : run_(run), graph_(run.in.graph) {
        const CompositorDesc& desc = run.definition->desc;
        note(desc.inputSpace, desc.outputSpace);
    }

    RecipeId finish() { return graph_.recipes.add(std::move(recipe_)); }

    /// `certain`: all its rounds run whenever the recipe matters.
    void step(const Step& step, bool certain) {
        // A `once` step's own `if` says only when it may run.
        const bool conditionCounts = step.condition && !(certain && step.desc.once && !step.decidesEachRound());
        certain &= !conditionCounts && !step.repeat;
        StepDesc keys = step.desc;
        keys.condition = {};
        const model::Binding* binding = run_.bind(step);
        note(keys, step.used, step.steps.size(), binding ? binding->module : nullptr,
             binding ? binding->vertex : nullptr);
        if (conditionCounts) condition(step);
        step.forEachExpression(binding, [this](const Expression& each) { watch(each, run_.instance); });
        for (const UniformSource& uniform : binding ? binding->uniforms : step.uniforms)
            note(uniform.builtin, uniform.toLinear);

        for (const model::Input& input : binding ? binding->inputs : step.inputs) read(input);
        for (const Ref& ref : step.attached()) {
            const TargetState& target = *run_.targets[ref.target];
            describe(ref);
            if (!certain || &ref == &step.depth || target.parts.size() > 1 || !step.leavesNothing(binding))
                follow(madeFrom(run_, ref.target));
        }
        if (step.used) usedCompositor(step);
        for (const Step& inner : step.steps) this->step(inner, false);
    }

    void roundConditions() { follow(run_.at.roundConditions); }
    void condition(const Step& step) { watch(*step.condition, run_.instance); }

    void read(const model::Input& input) {
        const Ref& ref = input.from;
        if (!ref.valid()) return; // Its step's expressions fill it.
        note(input.sampling, input.mipmaps, ref.age, ref.lastWritten, run_.definition->nameOf(ref, *run_.technique),
             run_.spaceOf(ref));
        for (const Expression& subscript : ref.subscripts) watch(subscript, run_.instance);
        if (ref.image >= 0) return image(ref.image);
        describe(ref);
        if (ref.age == 0) follow(madeFrom(run_, ref.target));
    }

private:
    template <class... Facts>
    void note(const Facts&... facts) {
        recipe_.hash = fingerprint(recipe_.hash, facts...);
    }

    void follow(std::optional<RecipeId> input) {
        if (input) recipe_.inputs.push_back(*input);
    }

    void describe(const Ref& ref) {
        if (model::isSceneBuffer(ref.target)) return;
        const TargetState& target = *run_.targets[ref.target];
        note(target.whole(), run_.spaceOf(ref), target.like.isDepth() && run_.in.view.shape.reversedDepth);
    }

    void image(int index) {
        const ImageDesc& desc = run_.definition->desc.images[index];
        note(desc.data, desc.table, desc.mipmaps);
        if (run_.nested() && run_.wired[index]) return follow(run_.wired[index]->recipe);
        const ImageChoice choice = choiceFor(run_, index);
        if (const auto* named = std::get_if<NamedImage>(&choice)) note(named->name, named->texture);
        if (const Text* file = std::get_if<Text>(&choice))
            note(run_.in.planner.library.pictureOrLast({desc, *file, spaceOf(desc, *run_.definition)}));
    }

    // Its hash covers its files. This adds what it takes from the view and from the compositors around it.
    void usedCompositor(const Step& user) {
        const model::Definition& used = *user.used;
        for (const ImageDesc& each : used.desc.images)
            if (each.file.empty() && indexOf(user.inputs, each.name.text) < 0)
                note(findTexture(run_.in, each.name.text));
        if (!usedCompositors_.insert(&used).second) return;
        if (used.techniques.size() > 1) note(run_.in.view.setup.quality);
        for (const model::SharedTarget& target : used.shared) {
            follow(run_.in.sharedRecipes[{target.scope, target.name}]);
            // Whether any other compositor has declared it may depend on the time.
            for (const Run* around = &run_; around; around = around->outer)
                if (const int index = indexOf(around->technique->targets, target.name); index >= model::FirstOwnTarget)
                    note(around->targets[index]->whole());
        }
        for (const model::Technique& technique : used.techniques)
            model::forEachStep(technique.steps, [this](const Step& inner) {
                if (inner.used) usedCompositor(inner);
            });
    }

    // A variable that follows the time is watched through the `let` or the wire that gives it.
    void watch(const Expression& expression, InstanceId owner) {
        const Instance& instance = graph_.instances[owner];
        note(expression.constant, expression.terms, expression.keys);
        for (const int slot : expression.slots) {
            note(std::min<int>(slot, model::FirstParamSlot));
            if (slot == model::IndexSlot || !watched_.insert(instance.offset + slot).second) continue;
            if (!instance.followsTime[slot]) {
                recipe_.registers.push_back(instance.offset + slot);
                continue;
            }
            const auto given = std::ranges::find(instance.assignments, slot, &Assignment::slot);
            if (given != instance.assignments.end())
                watch(graph_.expressions[given->value.expression], given->value.instance);
        }
    }

    Run& run_;
    Graph& graph_;
    Recipe recipe_;
    std::set<std::size_t> watched_;
    std::set<const model::Definition*> usedCompositors_;
};

// The recipes of all that the step could write, whether it is on or off.
std::vector<std::optional<RecipeId>*> writtenBy(Run& run, const Step& step) {
    std::vector<std::optional<RecipeId>*> written;
    model::forEachStep({&step, 1}, [&](const Step& each) {
        for (const Ref& ref : each.attached()) {
            const bool changes = &ref != &each.depth || each.changesDepthTarget(run.bind(each));
            if (changes && !(each.desc.once && ref.target == model::SceneDepth))
                written.push_back(&madeFrom(run, ref.target));
            if (const auto buffer = run.technique->targets[ref.target].supplies; buffer && changes)
                written.push_back(&madeFrom(run, *buffer));
        }
        if (!each.used) return;
        for (const model::SharedTarget& target : each.used->shared)
            if (target.written) written.push_back(&run.in.sharedRecipes[{target.scope, target.name}]);
    });
    return written;
}

bool holdsOnceSteps(const Step& step) {
    return step.desc.once || (step.used && step.used->hasOnce) || std::ranges::any_of(step.steps, holdsOnceSteps);
}

} // namespace

std::optional<RecipeId> recipeOf(Run& run, const Step& step) {
    if (!run.use.definition->hasOnce || isPlainGroup(step)) return std::nullopt;
    RecipeWriter writer(run);
    writer.step(step, true);
    if (!step.desc.once) writer.roundConditions();
    return writer.finish();
}

void noteRoundCondition(Run& run, const Step& step) {
    if (!run.use.definition->hasOnce) return;
    RecipeWriter writer(run);
    writer.roundConditions();
    writer.condition(step);
    run.at.roundConditions = writer.finish();
}

std::optional<RecipeId> recipeOf(Run& run, const model::Input& input) {
    if (!run.use.definition->hasOnce) return std::nullopt;
    RecipeWriter writer(run);
    writer.read(input);
    return writer.finish();
}

RecipeId noteRecipe(Run& run, const Step& step, RecipeId recipe, std::size_t firstRegion) {
    Graph& graph = run.in.graph;
    const std::vector<std::optional<RecipeId>*> written = writtenBy(run, step);
    Recipe result{.inputs = {recipe}};
    if (holdsOnceSteps(step))
        result.lastRun = graph.cells.add({{run.owner, Role::LastRun, {}, 0, step.key + run.at.key}});
    for (const RegionId region : graph.regions.ids() | std::views::drop(firstRegion))
        if (std::holds_alternative<Once>(graph.regions[region].when)) result.onceSteps.push_back(region);
    // While a `once` step waits, its targets show what they held before it.
    for (const std::optional<RecipeId>* before : written)
        if (step.desc.once && step.condition && *before) result.inputs.push_back(**before);
    const RecipeId made = graph.recipes.add(std::move(result));
    for (std::optional<RecipeId>* target : written) *target = made;
    return made;
}

} // namespace lacquer::plan::lowering
