// Flattening, at the level of steps: conditions, repeats, groups and uses.

#include "base/text.hpp"
#include "plan/flattener.hpp"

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

void Flattener::runStep(Run& run, const Step& step, int index) {
    if (step.broken) return;
    const std::size_t outerGates = run.gates.size();
    const bool outerAlone = run.alone;
    if (!step.decidesEachRound() && !admit(run, step, index)) return;
    double count = step.repeat ? std::max(decide(run, *step.repeat, index, Guard::Rounding::Down), 0.0) : 1;
    if (count > limits::repeat && canJudge(run, *step.repeat)) {
        error(step.desc->repeat.where, step.title() + " would repeat " + Value(count).toString() +
                                           " times; the limit is " + std::to_string(limits::repeat));
        count = 0;
    }
    if (mode_ != Mode::Run) count = 1;
    run.alone |= step.repeat && graph.varies(*step.repeat, run.instance);
    TargetState* const sceneDepth = run.targets[SceneDepth];
    if (step.depth.target == SceneDepth && !step.targets.empty()) fitSceneDepth(run, step, index);
    runLeaf(run, step, index, static_cast<int>(count));
    run.targets[SceneDepth] = sceneDepth;
    run.gates.resize(outerGates);
    run.alone = outerAlone;
}

void Flattener::runLeaf(Run& run, const Step& step, int outerIndex, int count) {
    const std::string outerPath = run.path;
    const std::string onceKey = run.key + "/once" + outerPath + "@" + std::to_string(step.number);
    const int firstNode = static_cast<int>(graph.nodes.size());
    const std::vector<std::reference_wrapper<const Ref>> refs = step.written();
    if (!refs.empty() && std::ranges::all_of(refs, [&](const Ref& ref) { return stateOf(run, ref).drawn; })) return;
    // With history, later steps go on from the value. Without, the value is kept, and the step need not even pass it
    // on.
    int latch = -1;
    if (step.desc->once && std::ranges::any_of(refs, [&](const Ref& ref) { return stateOf(run, ref).history; })) {
        latch = static_cast<int>(graph.latches.size());
        graph.latches.push_back({.key = onceKey, .conditions = run.gates});
    }

    const std::size_t outerGates = run.gates.size();
    std::set<std::pair<TargetState*, int>> touched;
    for (int round = 0; round < std::max(count, 1); ++round) {
        if (++steps_ > limits::steps || std::ssize(graph.nodes) > 8 * limits::steps)
            throw Error(Error::Cause::InvalidFile,
                        "with its repeats written out, the chain has more than " + std::to_string(limits::steps) +
                            " steps",
                        step.desc->where);
        const int index = step.repeat ? round : outerIndex;
        run.gates.resize(outerGates);
        if (step.decidesEachRound() && !admit(run, step, index)) continue;
        if (step.repeat) run.path = outerPath + "#" + std::to_string(round);
        if (count > 0 && step.kind == Step::Kind::Group)
            for (const Step& inner : step.steps) runStep(run, inner, index);
        if (count > 0 && step.kind == Step::Kind::Use) runUse(run, step, index);
        if (count > 0 && step.kind == Step::Kind::Mipmaps) runMipmaps(run, step);
        if (step.kind == Step::Kind::Group || step.kind == Step::Kind::Use || step.kind == Step::Kind::Mipmaps)
            continue;

        const int layers = refs[0].get().subscripts.empty() ? stateOf(run, refs[0]).layers : 1;
        for (int layer = 0; layer < layers; ++layer) {
            std::vector<Place> places;
            std::vector<Place> fresh;
            for (const Ref& ref : refs) {
                places.push_back({&stateOf(run, ref), partOf(run, ref, index, layer)});
                // One depth buffer that serves each layer in turn is cleared for each.
                const bool shared = round == 0 && places.back().target->like.isDepth();
                if (touched.emplace(places.back().target, places.back().part).second || shared)
                    fresh.push_back(places.back());
            }
            clearPlaces(run, step, fresh, index, latch);
            if (count == 0 || step.kind == Step::Kind::Clear) continue;
            Node node = stepNode(run, step, Node::Op::Shader, index);
            node.layer = places[0].part / places[0].target->levels;
            node.cubeFace = places[0].target->kind == TextureKind::Cube;
            node.gateLatch = latch;
            draw(run, step, std::move(node), std::move(places));
        }
    }
    run.path = outerPath;
    run.gates.resize(outerGates);
    if (step.desc->once) keepOnce(run, step, touched, {onceKey, latch, firstNode});
}

void Flattener::keepOnce(Run& run, const Step& step, const std::set<std::pair<TargetState*, int>>& touched,
                         const Once& once) {
    const std::size_t offset = graph.instances[run.instance].offset;
    int number = 0;
    for (const auto& [target, part] : touched) {
        ValueId& value = target->parts[part];
        if (value == ValueId::None || graph[value].producer < once.firstNode ||
            graph.nodes[graph[value].producer].keepLatch >= 0)
            continue;
        std::vector<std::size_t> watched = graph.watchedBy(graph[value].producer, [&](const Node& node) {
            return node.instance < 0 || node.instance >= run.instance;
        });
        for (const Expression& constant : run.definition.constants) watched.push_back(offset + constant.slots()[0]);
        if (step.repeat)
            for (const int slot : step.repeat->slots()) watched.push_back(offset + slot);
        std::erase(watched, offset + format::TimeSlot);
        if (once.gateLatch >= 0) {
            std::ranges::copy(watched, std::back_inserter(graph.latches[once.gateLatch].watched));
            if (target->history) continue;
            value = copyOf(value); // The step itself goes on passing its other target's history through.
        }
        graph.keep(
            graph[value].producer,
            {.key = once.key + "/" + std::to_string(number++), .conditions = run.gates, .watched = std::move(watched)});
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
              .key = run.key + "/" + step.name + run.path + "@" + std::to_string(step.number),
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
            source = {value, spaceOf(input.from)};
    }
    const auto isColor = [](const TextureDesc& desc) {
        return desc.kind == TextureKind::Flat && !info(desc.format).isInteger();
    };
    if (!isColor(graph[source.value].desc) || !isColor(like.desc) || like.isDepth())
        return error(step.desc->where, step.title() + " needs a 2D colour source and target");

    const ValueId output = runCompositor(inner, source);
    Node node = stepNode(run, step, Node::Op::Copy, index);
    makeCopy(node, output, like, step.used->desc.outputSpace);
    commit(std::move(node), {&place, 1});
}

} // namespace lacquer::plan
