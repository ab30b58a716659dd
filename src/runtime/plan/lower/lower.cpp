// The view's scene, its chain of compositors, and the write to its destination.

#include "plan/lower/lower.hpp"

#include "base/errors.hpp"
#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace lowering {
namespace {

void measureView(Lowering& in) {
    const ViewShape& shape = in.view.shape;
    if (!(shape.scale > 0)) throw Error(Error::Cause::BadRequest, "a view's scale must be above 0");
    const Size viewport{SizeClass::View, shape.size};
    const Size scaled = in.build.scaled(viewport, shape.scale, shape.scale);
    const Extent size = scaled.extent;
    const int largest = in.planner.device.side;
    if (std::max({size.width, size.height, shape.size.width, shape.size.height}) > largest)
        throw Error(Error::Cause::InvalidFile, "the view is " + sizeText(shape.scale > 1 ? size : shape.size) +
                                                   "; a side can be at most " + std::to_string(largest));
    const auto upscales = [](const UseInput& use) { return use.definition->desc.upscales; };
    const bool isUpscaled =
        std::ranges::any_of(in.view.setup.uses, upscales) && (shape.scale < 1 || !in.graph.whyOneScale.empty());
    if (shape.dynamicScale || isUpscaled) {
        in.viewportSize = viewport;
        in.size = shape.dynamicScale ? in.build.elastic({.base = shape.size, .timesScale = true, .room = size}, "scene")
                                     : scaled;
    } else {
        in.size = {SizeClass::View, size};
        in.viewportSize = shape.scale == 1 ? in.size : in.build.fixed(shape.size);
    }
    in.sceneSize = in.bufferSize = in.size;
    in.graph.size = size;
    in.graph.sizeClass = in.size.sizeClass;
    const Display& display = shape.destination.display;
    if (display.signal != Display::Signal::Standard)
        in.graph.displayPeak = std::max(display.peakNits / display.whiteNits, 1.0F);
}

// Later compositors find the scene's buffers at their own size.
void enlargeSceneBuffers(Lowering& in) {
    in.bufferSize = in.size;
    for (int buffer = model::SceneDepth; model::isSceneBuffer(buffer); ++buffer)
        if (const TargetState& state = *in.shared[{Scope::Chain, model::reservedTargets[buffer]}]; !state.parts.empty())
            setSceneBuffer(in, static_cast<model::ReservedTarget>(buffer), state.parts[0]);
}

Incoming lowerAlone(Lowering& in, int position, const Incoming& picture) {
    const UseInput& use = in.view.setup.uses[position];
    const bool upscales = use.definition->desc.upscales && in.viewportSize.sizeClass == SizeClass::View;
    if (upscales) in.size = in.viewportSize;
    const Incoming result =
        lowerUse(in, use, in.variables.addUse(use, position, in.view.slots[position], in.size), picture);
    if (upscales) enlargeSceneBuffers(in);
    return result;
}

// A global target lasts while a compositor that is off declares it, too.
void holdGlobals(Lowering& in) {
    std::set<std::string> names;
    for (const UseInput& use : in.view.setup.uses)
        for (const model::SharedTarget& target : use.definition->shared)
            if (target.scope == Scope::Global && !in.shared.contains({Scope::Global, target.name}))
                names.insert(target.name);
    for (const std::string& name : names) in.graph.globals.add({name});
}

void present(Lowering& in, Incoming picture) {
    const ViewShape& shape = in.view.shape;
    const ValueDesc like =
        Builder::describe("destination", in.viewportSize, shape.destination.format, shape.destination.space);
    if (picture.value == ValueId::None) {
        ValueDesc wanted = like;
        // Blending and scaling need more of the scene than a narrow destination would keep.
        if (shape.blend != Blend{} || in.sceneSize.sizeClass != in.viewportSize.sizeClass)
            wanted.desc.format = carrierFor(like.desc.format);
        picture.value = sceneColor(in, wanted);
    }
    in.graph.picture = in.build.copy(picture.value, like, picture.space);
    in.graph.nodes[std::get<NodeId>(in.graph[in.graph.picture].source)].raster.blend = shape.blend;
}

void lowerView(Lowering& in) {
    measureView(in);
    Incoming picture{ValueId::None, in.view.shape.sceneSpace};
    for (int position = 0, count = 1; position < std::ssize(in.view.setup.uses); position += count) {
        count = joinedCount(in, position);
        picture = count == 1 ? lowerAlone(in, position, picture) : lowerJoined(in, position, count, picture);
    }
    for (const auto& [key, target] : in.shared)
        if (key.first == Scope::Chain) storeHistory(in, *target);
    holdGlobals(in);
    present(in, picture);
    assembleExposedEarly(in.graph);
    in.variables.finish();
    throwErrors(in.diagnostics);
}

} // namespace

double Run::decide(const Expression& expression, int index, Guard::Rounding rounding) const {
    if (expression.isConstant() && expression.constant == 1) return 1; // As most counts and scales are.
    return in.variables.decide(formula(expression, index), rounding, label);
}

Space Run::spaceOf(const Ref& ref) const {
    if (ref.image >= 0) return spaceOfImage(*this, ref.image);
    const model::Target& declared = technique->targets[ref.target];
    if (declared.scope != Scope::Chain) return declared.space;
    // Whether it holds data is for the first compositor that declares it to say.
    return targets[ref.target]->like.space == Space::Data ? Space::Data : definition->desc.inputSpace;
}

Incoming lowerUse(Lowering& in, const UseInput& use, InstanceId instance, const Incoming& picture) {
    Run run{in, use.definition, use, instance, use.name, {use.id}, in.size};
    // A `once` step is not made from the compositors before its own.
    in.sharedRecipes.clear();
    const ValueId output = lowerCompositor(run, picture);
    storeExposed(run);
    return {output, use.definition->desc.outputSpace};
}

ValueId lowerCompositor(Run& run, Incoming input) {
    Lowering& in = run.in;
    const model::Definition& definition = *run.definition;
    for (const Expression& constant : definition.constants) (void)run.decide(constant, 0, Guard::Rounding::Exact);
    run.macros = definition.macros(in.variables.slots(run.instance));
    run.technique =
        &chooseTechnique(run.definition, run.macros, run.label, in.view.setup.quality, in.planner, in.diagnostics);
    in.graph.instances[run.instance].owner = run.owner;
    in.graph.instances[run.instance].region = run.region;
    model::forEachStep(run.technique->steps, [&](const Step& step) {
        if (step.desc.once || step.used) in.graph.instances[run.instance].keepers.insert(step.key);
    });
    in.graph.jitter |= definition.desc.jitter;

    // The size of a scene that the host hands over is needed first, and the format of one that it draws, last.
    if (input.value == ValueId::None && in.view.hostDrewScene()) input.value = sceneColor(in, {});
    declareTargets(run, input.value == ValueId::None ? in.sceneSize : in.build.sizeOf(input.value));
    TargetState& first = *run.targets[model::InputTarget];
    TargetState& last = *run.targets[model::OutputTarget];
    if (input.value == ValueId::None) input.value = sceneColor(in, first.like);
    first.parts[0] = in.build.fit(input.value, first.like, input.space, input.sampling);
    run.recipes[model::InputTarget] = input.recipe;
    if (!last.history) {
        last.parts[0] = in.build.fit(first.parts[0], last.like, last.like.space);
        run.recipes[model::OutputTarget] =
            recipeOf(run, model::Input{.name = {}, .from = {.target = model::InputTarget}});
    }

    for (const Step& step : run.technique->steps) lowerStep(run, step, 0);
    for (std::size_t index = 0; index < run.targets.size(); ++index)
        if (run.technique->targets[index].scope == Scope::Local) storeHistory(in, *run.targets[index]);
    return current(in, last, 0);
}

} // namespace lowering

// A global target is shared after the view's last step that writes it. Only a first lowering can tell which that is.
static Graph lowerTwice(const ViewInput& view, const Planner& planner, TimeConditions timeConditions,
                        const std::string& whyOneScale) {
    std::map<std::string, int> writingSteps;
    const std::map<std::string, int> unknown;
    lowering::Lowering first{view, planner, timeConditions, unknown, {.whyOneScale = whyOneScale}};
    lowering::lowerView(first);
    for (const auto& [key, target] : first.shared)
        if (target->global && target->global->writingSteps > 0) writingSteps[key.second] = target->global->writingSteps;
    if (writingSteps.empty()) return std::move(first.graph);

    lowering::Lowering second{view, planner, timeConditions, writingSteps, {.whyOneScale = whyOneScale}};
    lowering::lowerView(second);
    return std::move(second.graph);
}

Graph lower(const ViewInput& view, const Planner& planner, TimeConditions timeConditions) {
    Graph graph = lowerTwice(view, planner, timeConditions, {});
    if (graph.whyOneScale.empty()) return graph;
    ViewInput atOneScale = view;
    atOneScale.shape.scale = view.dynamicScale;
    atOneScale.shape.dynamicScale = false;
    return lowerTwice(atOneScale, planner, timeConditions, graph.whyOneScale);
}

} // namespace lacquer::plan
