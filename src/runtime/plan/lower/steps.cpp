// Conditions, repeats, groups and uses.

#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan::lowering {
namespace {

using Kind = Step::Kind;

// Switching it off changes more than pixels: which compositor describes a shared target, how cameras project, or
// what the scene's buffers are.
bool shapesView(Run& run, const Step& step) {
    if (step.used) return step.used->shapesView();
    for (const Ref& ref : step.attached())
        if (run.technique->targets[ref.target].supplies) return true;
    if (step.depth.target == model::SceneDepth) return !step.desc.once && step.changesDepthTarget(run.bind(step));
    return std::ranges::any_of(step.steps, [&](const Step& inner) { return shapesView(run, inner); });
}

// A condition on params shapes the plan, and gives false for a step that is off. One on time is a region where it can
// be, which is decided in each frame, so that it compiles nothing.
bool admit(Run& run, const Step& step, int index) {
    if (!step.condition) return true;
    if (!run.in.graph.followsTime(*step.condition, run.instance) || run.in.timeConditions == TimeConditions::Guards ||
        shapesView(run, step))
        return run.decide(*step.condition, index, Guard::Rounding::Truth) != 0;
    run.at.region = run.in.graph.addRegion(run.at.region, If{run.formula(*step.condition, index)});
    return true;
}

// For a step that is off: its condition may be there to spare it a bad count or subscript.
template <class Work>
auto withoutErrors(Run& run, const Work& work) {
    const std::size_t known = run.in.diagnostics.size();
    const auto result = work();
    run.in.diagnostics.resize(known);
    return result;
}

bool drawsIntoPart(const Step& step) { return !step.targets.empty() && !step.targets[0].subscripts.empty(); }

// What a round settles whether it is on or off: the level or layer that is the next step's `source`, and the aspect of
// its camera.
void noteFirstTarget(Run& run, const Step& step, int index) {
    const bool namesPart = drawsIntoPart(step);
    const bool namesCamera = step.kind == Kind::Callback && !step.desc.camera.empty();
    if (!namesPart && !namesCamera) return;
    const Place place = withoutErrors(run, [&] { return placeOf(run, step.attached()[0], index, 0); });
    if (namesPart) place.target->lastWritten = place.part;
    if (namesCamera)
        run.in.graph.cameraSizes.try_emplace(step.desc.camera.text,
                                             partLike(run.in, *place.target, place.part).desc.size);
}

double countOf(Run& run, const Step& step, int index) {
    return step.repeat ? std::max(run.decide(*step.repeat, index, Guard::Rounding::Down), 0.0) : 1;
}

void lowerMipmaps(Run& run, const Step& step) {
    TargetState& target = stateOf(run, step.targets[0]);
    for (int part = 0; part < std::ssize(target.parts); ++part) {
        if (part % target.levels == 0) continue;
        ValueDesc like = partLike(run.in, target, part);
        like.space = run.spaceOf(step.targets[0]);
        Node node = stepNode(run, step, Copy{}, 0);
        run.in.build.makeCopy(node, current(run.in, target, part - 1), like, like.space);
        const Place place{&target, part, like.space};
        commit(run, std::move(node), {&place, 1},
               info(like.desc.format).hasStencil() ? Coverage::Partial : Coverage::Whole);
        showResults(run, step, {&place, 1});
    }
}

void lowerUseStep(Run& run, const Step& step, int index) {
    Lowering& in = run.in;
    const Place first = placeOf(run, step.targets[0], index, 0);
    ValueDesc like = partLike(in, *first.target, first.part);
    like.space = first.space;
    Run inner{.in = in,
              .definition = step.used,
              .use = run.use,
              .instance = in.variables.addNested(step, run.instance, index, {like.sizeClass, like.desc.size}),
              .label = run.label + "." + step.name + run.at.path,
              .owner = {run.owner.use, run.owner.path + "/" + step.key + run.at.key},
              .size = {like.sizeClass, like.desc.size},
              .region = run.at.region,
              .at = {run.at.region, run.at.apart},
              .outer = &run,
              .usedBy = &step};
    inner.wired.resize(step.used->desc.images.size());
    Incoming source;
    for (const model::Input& input : step.inputs) {
        const int image = input.name == "source" ? -1 : indexOf(step.used->desc.images, input.name);
        ValueId value = readRef(run, input.from, index, TextureKind::Flat, image >= 0);
        if (value == ValueId::None) return;
        // A target is passed as it now stands, even if a view that a callback renders then draws it.
        if (input.from.target >= 0 && in.graph.hostMayChange(value) && in.view.shape.hostMayNest)
            value = in.build.move(value, in.graph[value]);
        const Incoming given{value, run.spaceOf(input.from), input.sampling, recipeOf(run, input), input.from.image};
        if (image >= 0)
            inner.wired[image] = given;
        else
            source = given;
    }
    if (!StepRules(step, in.diagnostics).use(known({}, in.graph[source.value].desc), known({}, like.desc))) return;

    const ValueId output = lowerCompositor(inner, source);
    for (int layer = 0; layer < layersOf(run, step.targets[0]); ++layer) {
        const Place place = placeOf(run, step.targets[0], index, layer);
        Node node = stepNode(run, step, Copy{}, index);
        node.step->listened = false;
        in.build.makeCopy(node, output, like, step.used->desc.outputSpace);
        commit(run, std::move(node), {&place, 1}, Coverage::Whole);
        showResults(run, step, {&place, 1});
    }
}

/// Writes out the rounds of one step.
class Rounds {
public:
    Rounds(Run& run, const Step& step, std::optional<RecipeId> recipe, int outerIndex, int count)
        : run_(run), step_(step), recipe_(recipe), outerIndex_(outerIndex), count_(count), outer_(run.at),
          sceneDepth_(run, step) {}

    // A step that repeats no times still clears, so it goes through one round.
    void lower() {
        std::size_t firstRegion = 0; // Of the last round.
        for (int round = 0; round < std::max(count_, 1); ++round) {
            if (++run_.in.rounds > limits::steps || std::ssize(run_.in.graph.nodes) > 8 * limits::steps)
                throw Error(Error::Cause::InvalidFile,
                            "with its repeats written out, the chain has more than " + counted(limits::steps, "step"),
                            step_.desc.where);
            const int index = step_.repeat ? round : outerIndex_;
            if (step_.repeat) run_.at.path += "#" + std::to_string(index);
            if (round > 0) run_.at.key += "#" + step_.key + ":" + std::to_string(round);
            // A `once` step in its compositor may read what the earlier rounds drew.
            if (round > 0 && step_.used && recipe_) recipe_ = noteRecipe(run_, step_, *recipe_, firstRegion);
            firstRegion = run_.in.graph.regions.size();
            if (step_.decidesEachRound()) noteRoundCondition(run_, step_);
            if (!run_.at.off && step_.decidesEachRound()) run_.at.off = !admit(run_, step_, index);
            lowerRound(index);
            noteFirstTarget(run_, step_, index);
            run_.at = outer_;
        }
        sceneDepth_.finish();
    }

private:
    using Cleared = std::tuple<const TargetState*, int, int>; // A target, its part, and the layer that is being drawn.

    void lowerRound(int index) {
        const bool draws = step_.kind != Kind::Group && step_.kind != Kind::Use && step_.kind != Kind::Mipmaps;
        run_.at.off |= count_ == 0 && !draws;
        const bool holdsSteps = !run_.at.off && (step_.kind == Kind::Group || step_.kind == Kind::Use);
        if (holdsSteps) tellListener(run_, step_, index, Probe::Tells::ListenerBefore);
        for (const Step& inner : step_.steps) lowerStep(run_, inner, index);
        if (run_.at.off) {
            if (step_.used) noteGlobalsOfUnused(run_, *step_.used);
        } else if (step_.kind == Kind::Use) {
            lowerUseStep(run_, step_, index);
        } else if (step_.kind == Kind::Mipmaps) {
            lowerMipmaps(run_, step_);
        } else if (draws) {
            // What it scales back is of the whole step, and not of this round.
            const Position round = std::exchange(run_.at, outer_);
            sceneDepth_.fitTo(index);
            run_.at = round;
            drawLayers(index);
        }
        if (count_ > 0 && !run_.at.off && !step_.desc.once) {
            const Position round = std::exchange(run_.at, outer_);
            supplySceneBuffers(run_, step_);
            run_.at = round;
        }
        if (holdsSteps) tellListener(run_, step_, index, Probe::Tells::ListenerAfter);
    }

    // A layer's draw may read the other layers, so all are cleared first. But one depth buffer that serves each layer
    // in turn is cleared for each.
    void drawLayers(int index) {
        const std::vector<std::reference_wrapper<const Ref>> refs = step_.attached();
        const int layers = layersOf(run_, refs[0]);
        for (const Ref& ref : refs)
            for (int layer = 0; layer < layersOf(run_, ref) && (layersOf(run_, ref) == layers || takesAllLayers());
                 ++layer)
                clear(ref, layer, index);
        for (int layer = 0; layer < (takesAllLayers() ? 1 : layers); ++layer) {
            std::vector<Place> places;
            for (const Ref& ref : refs) {
                if (layersOf(run_, ref) != layers) clear(ref, layer, index);
                places.push_back(placeOf(run_, ref, index, layer));
            }
            if (count_ > 0 && step_.kind != Kind::Clear)
                lowerDraw(run_, step_, std::move(places), index);
            else
                showResults(run_, step_, places);
        }
    }

    // It is a compute step with an image that holds them.
    [[nodiscard]] bool takesAllLayers() const {
        const model::Binding* binding = run_.bind(step_);
        return binding && std::ranges::any_of(std::views::iota(std::size_t{0}, step_.targets.size()),
                                              [&](std::size_t at) { return binding->isLayered(at); });
    }

    void clear(const Ref& ref, int layer, int index) {
        const StepDesc& desc = step_.desc;
        if (desc.clear.empty() && !desc.depth.clear && !desc.stencil) return;
        const Place place = placeOf(run_, ref, index, layer);
        if (!place.target->like.isDepth()) {
            if (!desc.clear.empty()) clearIfFirst({place.target, place.part, 0}, place, index, {});
            return;
        }
        Fill fill{desc.depth.clear, desc.stencil ? desc.stencil->clear : std::nullopt};
        // The depth of `scene.depth` goes on from one copy to the next, but each copy has a stencil of its own.
        if (ref.target == model::SceneDepth && step_.repeat && fill.depth)
            clearIfFirst({nullptr, 0, layer}, place, index, {.depth = std::exchange(fill.depth, std::nullopt)});
        if (fill.depth || fill.stencil) clearIfFirst({place.target, place.part, layer}, place, index, fill);
    }

    // A part is cleared by the first round that draws it. If time decides which that is, each round that may be it
    // clears in a region of its own: "no earlier round ran, and this one does".
    void clearIfFirst(const Cleared& what, const Place& place, int index, const Fill& fill) {
        std::optional<RegionId>& uncleared = uncleared_.try_emplace(what, outer_.region).first->second;
        if (!uncleared) return;
        Graph& graph = run_.in.graph;
        const RegionId round = run_.at.region;
        if (round == outer_.region) {
            uncleared.reset();
        } else {
            const Formula condition = std::get<If>(graph.regions[round].when).condition;
            if (*uncleared != outer_.region) run_.at.region = graph.addRegion(*uncleared, If{condition});
            uncleared = graph.addRegion(*uncleared, If{condition, false});
        }
        lowerClear(run_, step_, place, index, fill);
        run_.at.region = round;
    }

    Run& run_;
    const Step& step_;
    std::optional<RecipeId> recipe_;
    int outerIndex_;
    int count_;
    Position outer_;
    SceneDepthFit sceneDepth_;
    /// The region that runs while no round has cleared it. None once one surely has.
    std::map<Cleared, std::optional<RegionId>> uncleared_;
};

// It draws nothing. But its rounds still name parts, and the `once` steps in them give their targets what they have
// kept.
void passOver(Run& run, const Step& step, int index, std::optional<RecipeId> recipe) {
    run.at.off = true;
    bool roundsMatter = false;
    model::forEachStep({&step, 1}, [&](const Step& each) {
        roundsMatter |= (each.desc.once && &each != &step) || drawsIntoPart(each);
    });
    const double count = roundsMatter ? withoutErrors(run, [&] { return countOf(run, step, index); }) : 1;
    Rounds(run, step, recipe, index, count > limits::repeat ? 1 : static_cast<int>(count)).lower();
    if (step.desc.once) lowerOnce(run, step, *recipe, {});
}

void lowerAdmitted(Run& run, const Step& step, int index, std::optional<RecipeId> recipe) {
    Graph& graph = run.in.graph;
    const double given = countOf(run, step, index);
    const int count = StepRules(step, run.in.diagnostics).repeat(given) ? static_cast<int>(given) : 0;
    const bool countFollowsTime = step.repeat && graph.followsTime(*step.repeat, run.instance);
    run.at.apart |= countFollowsTime;

    const auto rounds = [&] { Rounds(run, step, recipe, index, count).lower(); };
    if (!step.desc.once) return rounds();
    // It waits for a frame in which the time lets it draw a round.
    if (countFollowsTime && count == 0) return passOver(run, step, index, recipe);
    if (step.decidesEachRound() && (countFollowsTime || graph.followsTime(*step.condition, run.instance)))
        run.at.region = graph.addRegion(run.at.region, If{run.formula(*step.condition, 0), true, std::max(count, 1)});
    lowerOnce(run, step, *recipe, rounds);
}

} // namespace

void lowerStep(Run& run, const Step& step, int index) {
    const std::optional<RecipeId> recipe = recipeOf(run, step);
    const std::size_t firstRegion = run.in.graph.regions.size();
    const Position outer = run.at;
    if (!run.at.off && (step.decidesEachRound() || admit(run, step, index))) {
        lowerAdmitted(run, step, index, recipe);
        if (step.desc.once) supplySceneBuffers(run, step); // What it has kept. Other steps supply round by round.
    } else {
        passOver(run, step, index, recipe);
    }
    run.at = outer;
    if (recipe) noteRecipe(run, step, *recipe, firstRegion);
    noteGlobalWrites(run, step);
}

} // namespace lacquer::plan::lowering
