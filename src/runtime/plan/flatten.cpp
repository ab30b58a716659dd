// Flattening, at the level of the view: its scene, its chain of compositors, and the write to its destination.

#include "plan/flattener.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>

namespace lacquer::plan {
namespace {

constexpr Extent checkedSize{256, 144};

} // namespace

double Flattener::decide(const Run& run, const Expression& expression, int index, Guard::Rounding rounding) {
    const BoundExpression source{&expression, run.instance, index};
    const double value = graph.decide(source, rounding);
    const auto ofParams = [](int slot) { return slot == format::TimeSlot || slot >= format::FirstParamSlot; };
    if (std::ranges::any_of(expression.slots(), ofParams)) graph.guards.push_back({source, rounding, value});
    if (std::isfinite(value)) return value;
    if (mode_ == Mode::Run)
        error(expression.source().where, "in " + quote(run.label) + ", the expression " +
                                             quote(expression.source().text) +
                                             (std::isnan(value) ? " is not a number" : " is infinite"));
    return 1;
}

bool Flattener::canJudge(const Run& run, const Expression& expression) const {
    const std::vector<Step::Wire>& lets = run.definition.lets;
    const auto ofView = [&](int slot) {
        return slot == format::WidthSlot || slot == format::HeightSlot || (!lets.empty() && slot >= lets[0].slot);
    };
    return mode_ == Mode::Run || expression.slots().empty() ||
           (graph.instances[run.instance].parent < 0 && std::ranges::none_of(expression.slots(), ofView));
}

CallbackTraits Flattener::callback(const std::string& name, const Location& where, const std::string& reader) {
    if (const auto found = view_.callbacks.find(name); found != view_.callbacks.end()) return found->second;
    // A host that applies the chain to its own textures may not have handed them over yet.
    const bool sceneToCome =
        mode_ == Mode::Host && name.starts_with("scene") && !view_.callbacks.contains("scene") && !hostDrewScene();
    if (mode_ == Mode::Files || sceneToCome) return {};
    std::vector<std::string> known;
    known.reserve(view_.callbacks.size());
    for (const auto& entry : view_.callbacks) known.push_back(entry.first);
    error(where, reader + " needs " + (name.starts_with("scene.") ? "" : "the callback ") + quote(name) +
                     ", which this view's host does not supply" + suggestion(name, known));
    return {};
}

ValueId Flattener::privateDepth(const GraphValue& color, Node& node) {
    GraphValue like = color;
    like.name.clear();
    like.space = Space::Data;
    like.desc.format = view_.shape.reversedDepth ? Format::Depth32FStencil8 : Format::Depth24Stencil8;
    const ValueId base = blank(like);
    node.depth = {add(like), base};
    return node.depth.value;
}

Node Flattener::callbackNode(const std::string& name, const GraphValue& color, CallbackTraits traits) {
    Node node{.op = Node::Op::Callback,
              .name = name,
              .callback = name,
              .depthState = {Compare::Less, true},
              .covers = traits.covers};
    const ValueId base = traits.covers ? ValueId::None : blank(color);
    node.writes = {{add(color), base}};
    if (traits.depth) privateDepth(color, node);
    readViewInputs(node);
    return node;
}

void Flattener::readViewInputs(Node& node) {
    for (const Text& input : view_.inputs) {
        const std::optional<Texture> texture = view_.texture(input.text);
        node.reads.push_back({texture ? namedTexture(input.text, *texture)
                                      : blank(describe(input.text, fixed({1, 1}), Format::Rgba8, Space::Data)),
                              input.text});
    }
}

ValueId Flattener::namedTexture(const std::string& name, const Texture& texture) {
    return external({External::Kind::Named, name}, texture, fixed(texture.size), texture.space);
}

ValueId Flattener::hostScene(External::Kind kind, const std::string& name, Space space) {
    const TextureDesc& desc = *view_.shape.scene[static_cast<std::size_t>(kind)];
    const Texture texture{.size = desc.size, .format = desc.format, .samples = desc.samples};
    return external({kind, name}, texture, desc.size == size_.extent ? size_ : fixed(desc.size), space);
}

// The scene draws straight into what reads it, unless it needs converting.
ValueId Flattener::sceneColor(const GraphValue& wanted) {
    const Space space = view_.shape.sceneSpace;
    if (hostDrewScene()) return hostScene(External::Kind::SceneColor, "scene", space);
    const bool direct = !differ(space, wanted.space);
    const int samples = std::clamp(view_.shape.samples, 1, device_.samples);
    const auto traits = view_.callbacks.find("scene");
    const GraphValue like =
        describe("scene", size_, direct ? wanted.desc.format : carrierFor(wanted.desc.format), space, samples);
    sceneNode_ = add(callbackNode("scene", like, traits != view_.callbacks.end() ? traits->second : CallbackTraits{}));
    return graph.nodes[sceneNode_].writes[0].value;
}

ValueId Flattener::sceneBuffer(ReservedTarget target, const Location& where) {
    const std::string name = reservedTargets[target];
    const auto kind = static_cast<External::Kind>(target - SceneDepth + 1);
    if (view_.shape.scene[static_cast<std::size_t>(kind)]) {
        const ValueId given = hostScene(kind, name, Space::Data);
        if (graph[given].sizeClass == size_.sizeClass) return given;
        return fit(given, describe(name, size_, graph[given].desc.format, Space::Data), Space::Data);
    }
    if (target != SceneDepth) {
        const GraphValue like =
            describe(name, size_, target == SceneNormals ? Format::Rgba16F : Format::Rg16F, Space::Data);
        return graph.nodes[add(callbackNode(name, like, callback(name, where, "this effect")))].writes[0].value;
    }
    if (sceneNode_ >= 0 && graph.nodes[sceneNode_].depth.value != ValueId::None) {
        graph[graph.nodes[sceneNode_].depth.value].name = name;
        return graph.nodes[sceneNode_].depth.value;
    }
    error(where, "this effect needs 'scene.depth', which this view's scene does not have");
    return blank(describe(name, size_, Format::Depth24Stencil8, Space::Data));
}

void Flattener::probe(const std::string& name, const Step* step, ValueId value, const std::string& target) {
    if (view_.shape.inspect)
        add(Node{.op = Node::Op::Probe, .name = name, .step = step, .reads = {{resolved(value), target}}});
}

std::string Flattener::whyNot(const Run& run, const Technique& technique) {
    std::string why;
    for (const std::string& extension : technique.extensions)
        if (!device_.extensions.contains(extension)) why = "it needs the extension " + extension;
    for (const Target& target : technique.targets)
        if (!device_.has(target.format))
            why = "target " + quote(target.name) + " needs the format " + std::string(formatName(target.format));
    forEachStep(technique.steps, [&](const Step& step) {
        if (step.kind == Step::Kind::Compute && !device_.compute)
            why = "step " + quote(step.name) + " needs compute shaders (OpenGL 4.3)";
        const Binding* binding = step.hasShader() && why.empty()
                                     ? bindStep(run.definition, step, run.macros, library_, diagnostics_)
                                     : nullptr;
        if (!binding) return;
        for (const auto& module : {binding->module, binding->vertex})
            if (const std::string problem = module ? library_.whyUnsupported(*module, device_) : ""; !problem.empty())
                why = module->file + " needs more than GLSL " + std::to_string(device_.dialect.version) +
                      (device_.dialect.es ? " es: " : ": ") + problem;
    });
    return why;
}

void Flattener::chooseTechnique(Run& run) {
    const auto rank = [&](const Technique* each) {
        return each->quality.empty() ? 1 : each->quality == view_.quality ? 0 : 2;
    };
    std::vector<const Technique*> ranked;
    ranked.reserve(run.definition.techniques.size());
    for (const Technique& technique : run.definition.techniques) ranked.push_back(&technique);
    std::ranges::stable_sort(ranked, {}, rank);
    std::vector<std::string> reasons;
    for (const Technique* technique : ranked) {
        run.technique = technique;
        reasons.push_back(mode_ == Mode::Files ? "" : whyNot(run, *technique));
        if (reasons.back().empty()) return;
    }
    error(run.definition.desc.where, quote(run.label) + " cannot run on this device: " + join(reasons, "; or else "));
    throwErrors(diagnostics_);
}

int Flattener::addInstance(Instance instance, std::span<const double> params) {
    const Definition& definition = *instance.definition;
    instance.offset = graph.registers.size();
    if (instance.offset > std::size_t{1} << 22)
        throw Error(Error::Cause::InvalidFile, "the chain's params hold too many numbers", definition.desc.where);
    graph.registers.resize(instance.offset + definition.defaults.size());
    instance.varies.resize(definition.defaults.size());
    instance.varies[format::TimeSlot] = true;
    if (instance.step)
        for (const Step::Wire& wire : instance.step->wires)
            instance.varies[wire.slot] = graph.varies(wire.value, instance.parent);
    const int index = static_cast<int>(graph.instances.size());
    graph.instances.push_back(std::move(instance));
    for (const Step::Wire& let : definition.lets)
        graph.instances[index].varies[let.slot] = graph.varies(let.value, index);
    graph.load(graph.instances[index], params, view_.time);
    return index;
}

ValueId Flattener::runCompositor(Run& run, Colored input) {
    const Definition& definition = run.definition;
    for (const Expression& constant : definition.constants) decide(run, constant, 0, Guard::Rounding::Exact);
    run.macros = definition.macros(std::span(graph.registers).subspan(graph.instances[run.instance].offset));
    if (!run.technique) chooseTechnique(run);
    graph.jitter |= definition.desc.jitter;

    TargetState& in = declare(run, run.technique->targets[InputTarget]);
    if (input.value == ValueId::None) {
        input.value = sceneColor(in.like);
        probeScene(input.value);
    }
    in.parts[0] = fit(input.value, in.like, input.space, input.sampling);
    run.targets = {&in};
    declareTargets(run);
    TargetState& out = *run.targets[OutputTarget];
    if (!out.history) out.parts[0] = fit(in.parts[0], out.like, out.like.space);

    const std::vector<Target>& targets = run.technique->targets;
    std::multimap<int, std::size_t> globals;
    for (std::size_t target = 0; target < targets.size(); ++target)
        if (targets[target].scope == Scope::Global) globals.emplace(targets[target].lastWriter, target);
    for (int at = 0; at < std::ssize(run.technique->steps); ++at) {
        runStep(run, run.technique->steps[at], 0);
        for (auto [entry, end] = globals.equal_range(at); entry != end; ++entry)
            shareGlobal(*run.targets[entry->second]);
    }
    const ValueId output = current(out, 0);
    for (std::size_t target = 0; target < targets.size(); ++target)
        if (targets[target].scope == Scope::Local) keepHistory(*run.targets[target]);
    return output;
}

void Flattener::probeScene(ValueId color) {
    if (!view_.shape.inspect || (!hostDrewScene() && !view_.callbacks.contains("scene"))) return;
    probe("scene", nullptr, color, "scene");
    if (view_.shape.scene[1] || (sceneNode_ >= 0 && graph.nodes[sceneNode_].depth.value != ValueId::None))
        probe("scene", nullptr, sceneBuffer(SceneDepth, {}), "scene.depth");
}

void Flattener::present(Colored picture) {
    const Destination& destination = view_.shape.destination;
    const Size size = view_.shape.scale == 1 ? size_ : fixed(view_.shape.size);
    GraphValue like = describe("destination", size, destination.format, destination.space);
    if (picture.value == ValueId::None) {
        GraphValue wanted = like;
        // Blending and stretching need more of the scene than a narrow destination would keep.
        if (view_.shape.blend != Blend{} || view_.shape.scale != 1) wanted.desc.format = carrierFor(destination.format);
        picture.value = sceneColor(wanted);
        probeScene(picture.value);
    }
    graph[copy(picture.value, like, picture.space)].home.kind = Home::Kind::Destination;
    graph.nodes.back().blend = view_.shape.blend;
}

void Flattener::flattenView(const Technique* technique) {
    const ViewShape& shape = view_.shape;
    if (!(shape.scale > 0)) throw Error(Error::Cause::BadRequest, "a view's scale must be above 0");
    size_ = {SizeClass::View, scaled({SizeClass::View, shape.size}, shape.scale, shape.scale).extent};
    if (std::max({size_.extent.width, size_.extent.height, shape.size.width, shape.size.height}) > device_.side)
        throw Error(Error::Cause::InvalidFile, "the view is " + sizeText(shape.scale > 1 ? size_.extent : shape.size) +
                                                   "; a side can be at most " + std::to_string(device_.side));
    Colored picture{ValueId::None, shape.sceneSpace};
    for (int at = 0; at < std::ssize(view_.uses); ++at) {
        const UseInput& use = view_.uses[at];
        const int instance = addInstance({.definition = use.definition, .size = size_.extent, .use = at}, use.slots);
        Run run{.definition = *use.definition,
                .use = use,
                .instance = instance,
                .label = use.name,
                .key = use.key,
                .size = size_,
                .technique = technique};
        picture = {runCompositor(run, picture), use.definition->desc.outputSpace};
        expose(run);
    }
    for (const auto& entry : shared_) keepHistory(*entry.second);
    present(picture);
}

Graph flatten(const ViewInput& view, const Device& device, Library& library) {
    Graph graph;
    Diagnostics diagnostics;
    Flattener(graph, view, device, library, diagnostics, Flattener::Mode::Run).flattenView();
    throwErrors(std::move(diagnostics));
    return graph;
}

void checkHost(const ViewInput& view, const Device& device, Library& library) {
    ViewInput nominal = view;
    nominal.shape.size = checkedSize;
    nominal.shape.scale = 1;
    Graph graph;
    Diagnostics diagnostics;
    Flattener(graph, nominal, device, library, diagnostics, Flattener::Mode::Host).flattenView();
    throwErrors(std::move(diagnostics));
}

void checkFlattening(const std::shared_ptr<const Definition>& definition, Library& library, Diagnostics& diagnostics) {
    const ViewInput view{.shape = {checkedSize}, .uses = {{.definition = definition, .slots = definition->defaults}}};
    const Device device{.samplers = mostSamplers, .samples = 64, .integerSamples = 64};
    for (const Technique& technique : definition->techniques) {
        Graph graph;
        Flattener(graph, view, device, library, diagnostics, Flattener::Mode::Files).flattenView(&technique);
    }
}

} // namespace lacquer::plan
