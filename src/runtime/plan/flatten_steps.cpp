// Flattening, at the level of steps: conditions, repeats, groups and uses.

#include "plan/flattener.hpp"
#include "plan/watch.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {

Node Flattener::stepNode(const Run& run, const Step& step, Node::Op op, int index) const {
    return {.op = op,
            .name = run.label + "." + step.name + run.path,
            .step = &step,
            .instance = run.instance,
            .index = index,
            .rect = step.rect,
            .gates = run.gates,
            .alone = run.alone,
            .listened = run.use.listened.contains(step.name)};
}

// A condition on params shapes the plan. One on time is a gate, decided each frame, so that it compiles nothing.
bool Flattener::admit(Run& run, const Step& step, int index) {
    if (!step.condition || mode_ != Mode::Run) return true;
    if (!step.desc->once && !graph.varies(*step.condition, run.instance))
        return decide(run, *step.condition, index, Guard::Rounding::Truth) != 0;
    run.gates.push_back({&*step.condition, run.instance, index});
    return true;
}

// A step that is off still names the level or layer that is the next one's `source`.
void Flattener::passOver(Run& run, const Step& step, int index) {
    if (step.kind == Step::Kind::Group) return passOver(run, step.steps.back(), index);
    if (step.broken || step.targets.empty() || step.targets[0].subscripts.empty()) return;
    const std::size_t known = diagnostics_.size();
    stateOf(run, step.targets[0]).lastWritten = partOf(run, step.targets[0], index, 0);
    diagnostics_.resize(known); // Its condition may be there to spare it a bad subscript.
}

void Flattener::runStep(Run& run, const Step& step, int index) {
    if (step.broken) return;
    const std::size_t outerGates = run.gates.size();
    const bool outerAlone = run.alone;
    if (!step.decidesEachRound() && !admit(run, step, index)) return passOver(run, step, index);
    double count = step.repeat ? std::max(decide(run, *step.repeat, index, Guard::Rounding::Down), 0.0) : 1;
    if (count > limits::repeat && canJudge(run, *step.repeat)) {
        error(step.desc->repeat.where, step.title() + " would repeat " + Value(count).toString() +
                                           " times; the limit is " + std::to_string(limits::repeat));
        count = 0;
    }
    if (mode_ != Mode::Run) count = 1;
    run.alone |= step.repeat && graph.varies(*step.repeat, run.instance);
    TargetState* const sceneDepth = run.targets[SceneDepth];
    // What a `once` step keeps must not stand for the depth of later frames.
    if (step.depth.target == SceneDepth && step.desc->once)
        run.targets[SceneDepth] = &states_.emplace_back(stateOf(run, step.depth));
    if (step.depth.target == SceneDepth && !step.targets.empty()) fitSceneDepth(run, step, index);
    runRounds(run, step, index, static_cast<int>(count));
    run.targets[SceneDepth] = sceneDepth;
    run.gates.resize(outerGates);
    run.alone = outerAlone;
}

void Flattener::runRounds(Run& run, const Step& step, int outerIndex, int count) {
    const std::vector<std::reference_wrapper<const Ref>> refs = step.written();
    if (!refs.empty() && std::ranges::all_of(refs, [&](const Ref& ref) { return stateOf(run, ref).drawn; })) return;
    const std::string outerPath = run.path;
    const std::size_t outerGates = run.gates.size();
    Rounds rounds{.onceKey = run.key + "/once/" + step.key + outerPath,
                  .firstNode = static_cast<int>(graph.nodes.size()),
                  .clearsAlone = count == 0 || step.kind == Step::Kind::Clear};
    // With history, later steps go on from the value. Without, `keepOnce` keeps it, and the step need not pass it on.
    for (const Ref& ref : refs) {
        const TargetState& target = stateOf(run, ref);
        if (!step.desc->once || !target.remembers() || rounds.gateLatch >= 0) continue;
        rounds.gateLatch = static_cast<int>(graph.latches.size());
        graph.latches.push_back({.key = target.carried ? target.key + "/once/" + step.key + outerPath : rounds.onceKey,
                                 .global = target.carried,
                                 .conditions = run.gates,
                                 .history = target.carried ? -1 : target.instance});
    }

    // A step that repeats no times still clears.
    for (; rounds.current < std::max(count, 1); ++rounds.current) {
        if (++steps_ > limits::steps || std::ssize(graph.nodes) > 8 * limits::steps)
            throw Error(Error::Cause::InvalidFile,
                        "with its repeats written out, the chain has more than " + counted(limits::steps, "step"),
                        step.desc->where);
        const int index = step.repeat ? rounds.current : outerIndex;
        run.gates.resize(outerGates);
        if (step.decidesEachRound() && !admit(run, step, index)) {
            passOver(run, step, index);
            continue;
        }
        if (step.repeat) run.path = outerPath + "#" + std::to_string(index);
        if (step.kind == Step::Kind::Group) {
            for (const Step& inner : step.steps)
                if (count > 0) runStep(run, inner, index);
        } else if (step.kind == Step::Kind::Use) {
            if (count > 0) runUse(run, step, index);
        } else if (step.kind == Step::Kind::Mipmaps) {
            if (count > 0) runMipmaps(run, step);
        } else {
            drawLayers(run, step, index, rounds);
        }
    }
    run.path = outerPath;
    run.gates.resize(outerGates);
    if (step.desc->once) keepOnce(run, rounds);
}

void Flattener::drawLayers(Run& run, const Step& step, int index, Rounds& rounds) {
    const std::vector<std::reference_wrapper<const Ref>> refs = step.written();
    for (int layer = 0; layer < layersOf(run, refs[0]); ++layer) {
        std::vector<Place> places;
        std::vector<Place> fresh;
        for (const Ref& ref : refs) {
            const Place& place = places.emplace_back(Place{&stateOf(run, ref), partOf(run, ref, index, layer)});
            const bool untouched = std::ranges::count(rounds.touched, place) == 0;
            if (untouched) rounds.touched.push_back(place);
            // One depth buffer that serves each layer in turn is cleared for each.
            if (untouched || (rounds.current == 0 && place.target->like.isDepth())) fresh.push_back(place);
        }
        clearPlaces(run, step, fresh, index, rounds.gateLatch);
        if (rounds.clearsAlone) continue;
        Node node = stepNode(run, step, Node::Op::Shader, index);
        node.layer = places[0].part / places[0].target->levels;
        node.cubeFace = places[0].target->kind == TextureKind::Cube;
        node.gateLatch = rounds.gateLatch;
        draw(run, step, std::move(node), std::move(places));
    }
}

void Flattener::keepOnce(Run& run, const Rounds& rounds) {
    const int use = graph.instances[run.instance].use;
    int number = 0;
    for (const auto& [target, part] : rounds.touched) {
        ValueId& value = target->parts[part];
        if (value == ValueId::None || graph[value].producer < rounds.firstNode ||
            graph.nodes[graph[value].producer].keepLatch >= 0)
            continue;
        if (rounds.gateLatch >= 0) {
            // A seed that is drawn over an earlier one is right only if both are drawn again.
            if (std::ranges::count(target->seeds, rounds.gateLatch) == 0) target->seeds.push_back(rounds.gateLatch);
            for (const int seed : graph.nodes[graph[value].producer].covers ? std::span(&rounds.gateLatch, 1)
                                                                            : std::span<const int>(target->seeds))
                watchBehind(graph, graph[value].producer, use, graph.latches[seed]);
            if (target->remembers()) continue;
            value = copyOf(value); // The step itself goes on passing its other target's history through.
        }
        Latch latch{.key = rounds.onceKey + "/" + std::to_string(number++), .conditions = run.gates};
        watchBehind(graph, graph[value].producer, use, latch);
        graph.keep(graph[value].producer, std::move(latch));
    }
}

void Flattener::runMipmaps(Run& run, const Step& step) {
    TargetState& target = stateOf(run, step.targets[0]);
    for (int part = 0; part < std::ssize(target.parts); ++part) {
        if (part % target.levels == 0) continue;
        const GraphValue like = partLike(target, part);
        Node node = stepNode(run, step, Node::Op::Copy, 0);
        makeCopy(node, current(target, part - 1), like, like.space);
        const Place place{&target, part};
        commit(std::move(node), {&place, 1});
    }
}

void Flattener::runUse(Run& run, const Step& step, int index) {
    const Place place{&stateOf(run, step.targets[0]), partOf(run, step.targets[0], index, 0)};
    const GraphValue like = partLike(*place.target, place.part);
    const auto spaceOf = [&](const Ref& ref) {
        const CompositorDesc& desc = run.definition.desc;
        if (ref.image >= 0) return desc.images[ref.image].data ? Space::Data : desc.inputSpace;
        return run.targets[ref.target]->like.space;
    };
    const Size size{like.sizeClass, like.desc.size};
    const int instance = addInstance({.definition = step.used,
                                      .size = size.extent,
                                      .use = graph.instances[run.instance].use,
                                      .parent = run.instance,
                                      .step = &step,
                                      .index = index},
                                     {});
    Run inner{.definition = *step.used,
              .use = run.use,
              .instance = instance,
              .label = run.label + "." + step.name + run.path,
              .key = run.key + "/" + step.key + run.path,
              .size = size,
              .alone = run.alone};
    // Otherwise the gate on the last copy is enough: nothing else reads what the compositor draws.
    if (step.used->hasState) inner.gates = run.gates;
    inner.wired.resize(step.used->desc.images.size());
    Colored source{};
    for (const Input& input : step.inputs) {
        const int image = input.name == "source" ? -1 : indexOf(step.used->desc.images, input.name);
        ValueId value = readRef(run, input.from, index, TextureKind::Flat, image >= 0);
        if (value == ValueId::None && image >= 0) continue;
        if (value == ValueId::None) value = blank(like);
        if (image >= 0)
            inner.wired[image] = {value, spaceOf(input.from)};
        else
            source = {value, spaceOf(input.from), input.sampling};
    }
    const auto isColor = [](const TextureDesc& desc) {
        return desc.kind == TextureKind::Flat && !info(desc.format).isInteger();
    };
    if (!isColor(graph[source.value].desc) || !isColor(like.desc) || like.isDepth())
        return error(step.desc->where, step.title() + " needs a 2D colour source and target");

    const ValueId output = runCompositor(inner, source);
    for (int layer = 0; layer < layersOf(run, step.targets[0]); ++layer) {
        const Place each{place.target, partOf(run, step.targets[0], index, layer)};
        Node node = stepNode(run, step, Node::Op::Copy, index);
        makeCopy(node, output, like, step.used->desc.outputSpace);
        commit(std::move(node), {&each, 1});
    }
}

} // namespace lacquer::plan
