// Flattening, at the level of one draw: the node that a step becomes, and what it may and may not bind.

#include "plan/flattener.hpp"
#include "shader/pixel_code.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

using Kind = Step::Kind;
using Op = Node::Op;

std::string nameOf(const Run& run, const Ref& ref) {
    return ref.image >= 0 ? run.definition.desc.images[ref.image].name.text : run.technique->targets[ref.target].name;
}

shader::Meaning meaningOf(Builtin builtin) {
    if (builtin == Builtin::Resolution) return shader::Meaning::Resolution;
    return builtin == Builtin::TexelSize ? shader::Meaning::TexelSize : shader::Meaning::Unknown;
}

// The step's own name for a target: "use.glow[2]" is "glow[2]".
std::string ownName(const GraphValue& value) {
    return value.name.starts_with("scene.") ? value.name : value.name.substr(value.name.rfind('.') + 1);
}

} // namespace

void Flattener::clearPlaces(Run& run, const Step& step, std::span<const Place> places, int index, int latch) {
    const StepDesc& desc = *step.desc;
    for (const Place& place : places) {
        const GraphValue like = partLike(*place.target, place.part);
        Node node = stepNode(run, step, Op::Fill, index);
        node.gateLatch = latch;
        node.listened &= step.kind == Kind::Clear;
        node.covers = step.rect.empty();
        if (like.isDepth()) {
            node.depthState = {.clear = desc.depth.clear,
                               .clearStencil = desc.stencil ? desc.stencil->clear : std::nullopt};
            if (!node.depthState.clear && !node.depthState.clearStencil) continue;
            node.covers &=
                node.depthState.clear && (node.depthState.clearStencil || !info(like.desc.format).hasStencil());
        } else if (desc.clear.empty())
            continue;
        else
            node.uniforms = {&step.clear, 1};
        if (step.kind != Kind::Clear) node.name += " (clear)";
        commit(std::move(node), {&place, 1});
    }
}

// Gives the node a new value of each place, over the earlier one if that can show.
void Flattener::commit(Node node, std::span<const Place> places) {
    const Step* step = node.step;
    const bool isTheStep = node.op != Op::Fill || step->kind == Kind::Clear; // And not only its `clear`.
    for (const Place& place : places) {
        const GraphValue like = partLike(*place.target, place.part);
        const ValueId base = !node.covers || node.gated() ? current(*place.target, place.part) : ValueId::None;
        const Write write{add(like), base};
        if (like.isDepth())
            node.depth = write;
        else
            node.writes.push_back(write);
        place.target->parts[place.part] = write.value;
        if (isTheStep) place.target->lastWritten = place.part;
    }
    const std::string name = node.name;

    const int index = add(std::move(node));
    if (step->hasShader() && graph.nodes[index].binding) checkOutputs(*step, graph.nodes[index]);
    const auto isConstant = [](const Expression& count) { return count.slots().empty(); };
    if (graph.nodes[index].op == Op::Compute && std::ranges::all_of(step->groups, isConstant))
        (void)graph.workGroups(graph.nodes[index]);
    for (const Write& write : graph.nodes[index].allWrites())
        if (isTheStep && !graph[write.value].name.empty()) probe(name, step, write.value, ownName(graph[write.value]));
}

bool Flattener::checkTargets(const Step& step, const Node& node, std::span<const Place> places) {
    const std::size_t known = diagnostics_.size();
    const auto refuse = [&](const std::string& why) { error(step.desc->where, step.title() + why); };
    const GraphValue first = partLike(*places[0].target, places[0].part);
    for (std::size_t at = 0; at < places.size(); ++at) {
        const GraphValue like = partLike(*places[at].target, places[at].part);
        const std::string name = quote(ownName(like));
        const bool asDepth = at >= step.targets.size();
        const SizeBasis basis = places[at].target->basis;
        const bool comparable = mode_ == Mode::Run || (basis == places[0].target->basis && basis != SizeBasis::Other);
        if (comparable && like.desc.size != first.desc.size)
            refuse(" needs targets of equal size, but " + quote(ownName(first)) + " is " + sizeText(first.desc.size) +
                   " and " + name + " is " + sizeText(like.desc.size));
        else if (like.desc.samples != first.desc.samples)
            refuse(" needs targets with equal 'samples', but " + quote(ownName(first)) + " and " + name + " differ");
        if (asDepth && !like.isDepth())
            refuse(" uses " + name + " as its depth, but that has the format " +
                   std::string(formatName(like.desc.format)));
        if (!asDepth && like.isDepth() && (step.kind != Kind::Copy || places.size() > 1))
            refuse(" has the depth target " + name + " as its 'target'; name it under 'depth'");
        if (asDepth && step.desc->stencil && like.isDepth() && !info(like.desc.format).hasStencil())
            refuse(" uses 'stencil', but the format of " + name + " has none");
        if (node.blend != Blend{} && info(like.desc.format).isInteger())
            refuse(" cannot blend into the integer target " + name);
        for (std::size_t other = 0; other < at; ++other)
            if (places[other].target == places[at].target && places[other].part == places[at].part)
                refuse(" writes " + name + " twice");
    }
    if (std::ssize(step.targets) > device_.drawBuffers)
        refuse(" has more than " + counted(device_.drawBuffers, "target"));
    return diagnostics_.size() == known;
}

void Flattener::checkOutputs(const Step& step, const Node& node) {
    const shader::Module& module = *node.binding->module;
    const auto refuse = [&](const std::string& why) { error(step.desc->where, step.title() + why); };
    const std::size_t count = node.op == Op::Compute ? module.images.size() : module.outputs.size();
    if (count != node.writes.size() && !(count > node.writes.size() && (module.openOutputs || node.writes.empty())))
        return refuse(" has " + counted(node.writes.size(), "target") + ", but " + module.file + " has " +
                      counted(count, node.op == Op::Compute ? "image" : "output"));
    for (std::size_t at = 0; at < node.writes.size(); ++at) {
        const GraphValue& value = graph[node.writes[at].value];
        const FormatInfo& format = info(value.desc.format);
        const std::string target = quote(ownName(value)) + ", which is " + std::string(format.name);
        if (node.op == Op::Compute) {
            const shader::StorageImage& image = module.images[at];
            if (format.imageLayout.empty() || value.desc.samples > 1)
                refuse(": a compute shader cannot write " + target +
                       (value.desc.samples > 1 ? " and multisampled" : ""));
            else if (image.scalar != shader::scalarOf(format.format) ||
                     (!image.layout.empty() && image.layout != format.imageLayout))
                refuse(": the image " + quote(image.name) + " needs layout(" + std::string(format.imageLayout) +
                       ") to write " + target);
        } else if (const shader::Port& port = module.ports[module.outputs[at].port];
                   port.shape.scalar != shader::scalarOf(format.format)) {
            refuse(": the output " + quote(port.name) + " must be " +
                   shader::Shape{shader::scalarOf(format.format), 4}.name() + " to write " + target);
        }
    }
}

// Finds where the node's shader reads each input, and whether its vertex shader can run for each pixel.
void Flattener::prove(Node& node, const GraphValue& target) {
    const Binding& binding = *node.binding;
    shader::Assumptions assumptions;
    for (const Read& read : node.reads)
        assumptions.sameSize.push_back(node.rect.empty() && graph[read.value].desc.plain() &&
                                       graph[read.value].sizeClass == target.sizeClass);
    for (const UniformSource& uniform : binding.uniforms)
        assumptions.uniforms.push_back(node.rect.empty() ? meaningOf(uniform.builtin) : shader::Meaning::Unknown);
    const shader::Analysis& analysis = library_.analysis(binding, assumptions);
    node.ownVertices = !analysis.plainQuad || (binding.vertex && node.step->depth.valid());

    // A derivative also reads at the neighbouring pixel, which at an odd edge lies outside the target.
    bool seesNeighbours = binding.module->derivatives;
    for (std::size_t at = 0; at < node.reads.size(); ++at)
        seesNeighbours |= graph[node.reads[at].value].desc.levels > 1 && !analysis.linearTaps[at];
    for (std::size_t at = 0; at < node.reads.size(); ++at)
        node.reads[at].access =
            std::max(analysis.access[at], seesNeighbours ? shader::Access::TexelCentres : shader::Access::OwnPixel);
}

bool Flattener::bindShader(Run& run, const Step& step, Node& node, const GraphValue& target) {
    const Binding* binding = node.binding = bindStep(run.definition, step, run.macros, library_, diagnostics_);
    if (!binding) return false;
    node.op = step.kind == Kind::Compute ? Op::Compute : Op::Shader;
    node.uniforms = binding->uniforms;

    for (std::size_t at = 0; at < binding->inputs.size(); ++at) {
        const Input& input = binding->inputs[at];
        const shader::SamplerType& type = binding->types[at];
        ValueId value = readRef(run, input.from, node.index, type.kind, true);
        if (value == ValueId::None)
            value = blank(target); // An image that the host is yet to give.
        else {
            if (!type.multisampled) value = resolved(value);
            shader::SamplerType fitting = samplerFor(graph[value].desc);
            fitting.shadow = type.shadow && graph[value].isDepth();
            if (fitting != type)
                error(input.from.where, step.title() + ": " + quote(input.name) + " is a " + type.name() +
                                            ", but reading " + quote(nameOf(run, input.from)) + " needs a " +
                                            fitting.name());
        }
        node.reads.push_back({value, input.name, input.sampling, type});
    }
    if (std::ssize(node.reads) > device_.samplers)
        error(step.desc->where, step.title() + " uses " + counted(node.reads.size(), "sampler") + "; this device has " +
                                    std::to_string(device_.samplers));
    node.ownVertices = binding->vertex != nullptr;
    if (node.op == Op::Shader && view_.shape.optimize && mode_ == Mode::Run) prove(node, target);
    node.covers &= node.op == Op::Shader && !binding->module->discards && !node.ownVertices &&
                   !(binding->module->rasterState && target.desc.samples > 1);
    node.depthState.write = step.desc->depth.write.value_or(binding->module->writesDepth);
    return true;
}

bool Flattener::bindCallback(Run& run, const Step& step, Node& node) {
    const StepDesc& desc = *step.desc;
    const CallbackTraits traits = callback(desc.callback.text, desc.callback.where, step.title());
    node.op = Op::Callback;
    node.callback = desc.callback.text;
    node.uniforms = step.uniforms;
    node.covers &= traits.covers && !desc.args;
    node.depthState.test = desc.depth.test.value_or(Compare::Less);
    node.depthState.write = desc.depth.write.value_or(true);
    for (const Input& input : step.inputs) {
        const bool layered = input.from.target >= 0 && stateOf(run, input.from).kind != TextureKind::Flat;
        const ValueId value =
            readRef(run, input.from, node.index, layered ? TextureKind::Array : TextureKind::Flat, true);
        if (value != ValueId::None) node.reads.push_back({resolved(value), input.name, input.sampling});
    }
    readViewInputs(node);
    return traits.depth && !desc.depth.none && !step.depth.valid();
}

void Flattener::draw(Run& run, const Step& step, Node node, std::vector<Place> places) {
    const StepDesc& desc = *step.desc;
    node.blend = desc.blend;
    node.channels = step.channels;
    node.depthState = {.test = desc.depth.test.value_or(Compare::Always),
                       .write = desc.depth.write.value_or(false),
                       .stencil = desc.stencil ? &*desc.stencil : nullptr};
    node.covers = desc.blend == Blend{} && step.channels == allChannels && step.rect.empty() && !step.depth.valid();
    if (!checkTargets(step, node, places)) return;
    if (!desc.camera.empty() && mode_ != Mode::Files && !view_.cameras.contains(desc.camera.text))
        error(desc.camera.where,
              step.title() + " needs the camera " + quote(desc.camera.text) + ", which this view does not have" +
                  suggestion(desc.camera.text, std::vector(view_.cameras.begin(), view_.cameras.end())));
    const GraphValue like = partLike(*places[0].target, places[0].part);
    const bool plainScene =
        desc.callback.text == "scene" && step.targets.size() == 1 && (!desc.args || desc.args->scheme.empty());

    if (step.hasShader()) {
        if (!bindShader(run, step, node, like)) return;
    } else if (step.kind == Kind::Copy || (plainScene && hostDrewScene())) {
        const ValueId from = step.kind == Kind::Copy
                                 ? readRef(run, step.inputs[0].from, node.index, TextureKind::Flat, false)
                                 : hostScene(External::Kind::SceneColor, "scene", view_.shape.sceneSpace);
        if (from == ValueId::None) return;
        if (graph[from].desc.kind != TextureKind::Flat ||
            shader::scalarOf(graph[from].desc.format) != shader::scalarOf(like.desc.format))
            return error(desc.where, step.title() + " cannot copy " +
                                         quote(plainScene ? "scene" : nameOf(run, step.inputs[0].from)) + " to " +
                                         quote(ownName(like)) + ": both must be 2D, and hold the same kind of number");
        GraphValue into = like;
        if (plainScene) into.space = run.definition.desc.inputSpace;
        makeCopy(node, from, into, plainScene ? view_.shape.sceneSpace : Space::Data,
                 plainScene ? Sampling{} : step.inputs[0].sampling);
    } else {
        const bool ownDepth = bindCallback(run, step, node);
        const Space space = run.definition.desc.inputSpace;
        if (ownDepth) privateDepth(like, node);
        // The view's scene, drawn as the view would draw it: its depth serves as `scene.depth` too.
        const bool standsForScene = plainScene && ownDepth && !desc.args && desc.camera.empty() && !node.gated() &&
                                    !desc.once && step.rect.empty() && !desc.stencil && !desc.depth.test &&
                                    !desc.depth.write && like.sizeClass == size_.sizeClass && !node.cubeFace &&
                                    like.desc.samples == std::clamp(view_.shape.samples, 1, device_.samples) &&
                                    step.inputs.empty() && step.uniforms.empty();
        const ValueId depth = node.depth.value;
        if (plainScene && differ(space, view_.shape.sceneSpace) && like.space != Space::Data)
            drawScene(std::move(node), places, space);
        else
            commit(std::move(node), places);
        if (standsForScene) sceneNode_ = graph[depth].producer;
        return;
    }
    commit(std::move(node), places);
}

// The host draws in its own space, over the earlier value taken there; then all of it is converted back.
void Flattener::drawScene(Node node, std::vector<Place> places, Space space) {
    const Place place = places[0];
    const GraphValue like = partLike(*place.target, place.part);
    TargetState& own = states_.emplace_back(
        TargetState{.like = like, .size = {like.sizeClass, like.desc.size}, .parts = {ValueId::None}});
    own.like.space = view_.shape.sceneSpace;
    own.like.desc.format = carrierFor(like.desc.format);
    own.like.name.clear();
    if (!node.covers) own.parts[0] = fit(current(*place.target, place.part), own.like, space);

    Node back{.name = node.name + " (converted)",
              .step = node.step,
              .instance = node.instance,
              .gates = node.gates,
              .gateLatch = node.gateLatch};
    places[0] = {&own, 0};
    commit(std::move(node), places);
    GraphValue into = like;
    into.space = space;
    makeCopy(back, own.parts[0], into, view_.shape.sceneSpace);
    commit(std::move(back), {&place, 1});
}

} // namespace lacquer::plan
