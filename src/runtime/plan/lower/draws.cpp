// The node that one round of a step becomes, on one layer.

#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

shader::Meaning meaningOf(Builtin builtin) {
    if (builtin == Builtin::Resolution) return shader::Meaning::Resolution;
    return builtin == Builtin::TexelSize ? shader::Meaning::TexelSize : shader::Meaning::Unknown;
}

class Draw {
public:
    Draw(Run& run, const Step& step, std::vector<Place> places, int index)
        : run_(run), in_(run.in), graph_(run.in.graph), step_(step), desc_(step.desc), places_(std::move(places)),
          index_(index), rules_(step, in_.diagnostics), binding_(run.bind(step)),
          like_(partLike(in_, *places_[0].target, places_[0].part)), node_(stepNode(run, step, Copy{}, index)) {}

    void lower() {
        std::vector<Known> attached;
        attached.reserve(places_.size());
        for (const auto& [target, part, space] : places_) {
            const ValueDesc like = partLike(in_, *target, part);
            if (step_.kind != Step::Kind::Compute && in_.graph.isElastic(like) != in_.graph.isElastic(like_))
                for (const ValueDesc& each : {like, like_})
                    needOneScale(in_, each, "is drawn together with a target of a fixed size");
            const bool isWhole =
                binding_ && binding_->isLayered(attached.size()) && step_.targets[attached.size()].subscripts.empty();
            attached.push_back(known(partName(*target, part), isWhole ? target->whole() : like.desc));
        }
        if (!in_.graph.whyOneScale.empty() && in_.view.shape.dynamicScale) return; // It will be lowered again.
        if (!rules_.targets(attached, in_.planner.device.drawBuffers)) return;
        if (const std::string why = whyNoCamera(step_, in_.view.setup); !why.empty())
            in_.diagnostics.push_back({desc_.camera.where, why});
        setState();
        announceEarly();
        if (step_.hasShader()) {
            if (binding_ && rules_.outputs(*binding_->module, attached)) shader();
        } else if (step_.kind == Step::Kind::Copy) {
            const model::Input& input = step_.inputs[0];
            copy(readRef(run_, input.from, index_, TextureKind::Flat, false), nameOf(input.from),
                 run_.spaceOf(input.from), input.sampling);
        } else if (drawsPlainScene(step_) && in_.view.hostDrewScene()) {
            const Space space = in_.view.shape.sceneSpace;
            copy(hostScene(in_, External::Kind::SceneColor, "scene", space), "scene", space, {});
        } else {
            callback();
        }
    }

private:
    [[nodiscard]] const std::string& nameOf(const Ref& ref) const {
        return run_.definition->nameOf(ref, *run_.technique);
    }

    void setState() {
        const TargetState& first = *places_[0].target;
        node_.step->viewpoint = {desc_.camera.text, places_[0].part / first.levels, first.kind == TextureKind::Cube};
        node_.raster = {desc_.blend,
                        step_.channels,
                        in_.variables.add(step_.rect),
                        desc_.depth.test.value_or(step_.kind == Step::Kind::Callback ? Compare::Less : Compare::Always),
                        step_.writesDepth(binding_),
                        desc_.stencil};
        keepsSomeIf(desc_.blend != Blend{} || step_.channels != allChannels || !step_.rect.empty() ||
                    step_.depth.valid());
        // What a `scene` step draws is converted as `input` is.
        if (drawsPlainScene(step_) && places_[0].space != Space::Data) sceneInto_ = run_.definition->desc.inputSpace;
    }

    // A listener may upload the named texture that its step reads, have another view draw its global target, or set
    // a member of a block. So it must run before anything is made of those.
    void announceEarly() {
        const auto mayChange = [&](const model::Input& input) {
            if (input.upload >= 0) return true;
            if (input.from.target >= 0)
                return in_.view.shape.hostMayNest && run_.targets[input.from.target]->start == Load::When::Latest;
            return input.from.image >= 0 && isNamedTexture(run_, input.from.image);
        };
        if (node_.listened() && std::ranges::any_of(binding_ ? binding_->inputs : step_.inputs, mayChange))
            node_.step->announcement = tellListener(run_, step_, index_, Probe::Tells::ListenerOfDraw);
    }

    void keepsSomeIf(bool condition) {
        if (condition) coverage_ = Coverage::Partial;
    }

    void finish() {
        commitNode();
        showResults(run_, step_, places_);
    }

    void finishCompute() {
        const std::vector<Place> given = places_;
        for (std::size_t at = 0; at < given.size(); ++at)
            if (binding_->isLayered(at)) places_[at] = gatherLayers(in_, given[at]);
        finish();
        for (std::size_t at = 0; at < given.size(); ++at)
            if (binding_->isLayered(at)) splitLayers(run_, step_, index_, places_[at], given[at]);
    }

    ValueId upload(const model::Upload& block, const std::string& name, shader::Block kind) {
        Node node = stepNode(run_, step_, Upload{block.members, like_.sizeClass, like_.desc.size}, index_);
        node.name += " (" + name + ")";
        node.region = run_.region;
        node.step->listened = false;
        node.step->viewpoint = node_.step->viewpoint;
        node.step->uniforms = in_.variables.add(block.uniforms);
        // Drivers round a uniform block up to whole vectors. A storage block's `length()` counts what is bound.
        const auto words = static_cast<int>(block.bytes / 4);
        const TextureDesc desc = TextureDesc::ofWords(kind == shader::Block::Uniform ? (words + 3) / 4 * 4 : words);
        const ValueId value = in_.build.add({run_.label + "." + name, desc, in_.build.fixed(desc.size).sizeClass});
        node.writes = {{value}};
        in_.build.add(std::move(node));
        return value;
    }

    void commitNode() {
        requireElasticReads(in_, node_);
        if (step_.depth.valid() && !step_.changesDepthTarget(binding_)) testOnly(places_.back());
        commit(run_, std::move(node_), places_, coverage_);
    }

    // A depth target that the step leaves as it is counts as read, and not as written.
    void testOnly(Place depth) {
        places_.pop_back();
        const ValueId value = current(in_, *depth.target, depth.part);
        if (node_.is<Callback>()) {
            // The host may change any state, so it gets a value of its own, which is a copy unless this one is dead.
            node_.writes.push_back({in_.build.add(graph_[value]), value});
            if (run_.at.region == RegionId::Always && !depth.target->global)
                depth.target->parts[depth.part] = node_.writes.back().value;
            return;
        }
        // A texture cannot be sampled while it is attached.
        const bool sampled = std::ranges::count(node_.reads, value, &Read::value) > 0;
        node_.tested = sampled ? in_.build.move(value, graph_[value]) : value;
    }

    void copy(ValueId from, const std::string& name, Space space, Sampling sampling) {
        if (from == ValueId::None || !rules_.copy(known(name, graph_[from].desc),
                                                  known(partName(*places_[0].target, places_[0].part), like_.desc)))
            return;
        ValueDesc into = like_;
        into.space = sceneInto_;
        node_.raster.depthTest = desc_.depth.test.value_or(Compare::Always);
        node_.raster.depthWrite = desc_.depth.write.value_or(false);
        in_.build.makeCopy(node_, from, into, space, sampling);
        keepsSomeIf(info(like_.desc.format).hasStencil());
        finish();
    }

    void shader() {
        const shader::Module& module = *binding_->module;
        node_.step->uniforms = in_.variables.add(binding_->uniforms);
        for (std::size_t at = 0; at < binding_->inputs.size(); ++at) {
            const model::Input& input = binding_->inputs[at];
            const shader::SamplerType& type = binding_->types[at];
            if (input.upload >= 0) {
                node_.reads.push_back(
                    {upload(binding_->uploads[input.upload], input.name, type.block), input.name, {}, type});
                continue;
            }
            const ValueId value = readInput(run_, input, index_, type.kind);
            if (value == ValueId::None) return;
            Known from = known(nameOf(input.from), graph_[value].desc);
            if (from.kind == TextureKind::Buffer && graph_.external(value)) from.unit = Known::Unit::Unknown;
            if (!rules_.sampler(input, type, from)) return;
            node_.reads.push_back(
                {type.multisampled ? value : in_.build.resolved(value), input.name, input.sampling, type});
        }
        if (!rules_.samplerCount(node_.reads.size(), in_.planner.device.samplers)) return;
        if (step_.kind == Step::Kind::Compute) {
            node_.op = Compute{binding_->module, in_.variables.add(step_.groups)};
            coverage_ = Coverage::Partial;
            return finishCompute();
        }
        const bool ownVertices = prove();
        node_.op = Quad{binding_->module, binding_->vertex, ownVertices};
        keepsSomeIf(module.discards || ownVertices || (module.rasterState && like_.desc.samples > 1));
        finish();
    }

    // Finds where the shader reads each input. Gives true if its vertex shader cannot run for each pixel instead.
    bool prove() {
        const bool whole = step_.rect.empty();
        shader::Assumptions assumptions;
        for (const Read& read : node_.reads)
            assumptions.sameSize.push_back(whole && graph_[read.value].desc.plain() &&
                                           graph_[read.value].sizeClass == like_.sizeClass);
        for (const UniformSource& uniform : binding_->uniforms)
            assumptions.uniforms.push_back(whole ? meaningOf(uniform.builtin) : shader::Meaning::Unknown);
        const shader::Analysis& analysis = in_.planner.analyses.of(*binding_, assumptions);

        // A derivative also reads at the neighbouring pixel, which at an odd edge lies outside the target.
        bool seesNeighbours = binding_->module->derivatives;
        for (std::size_t at = 0; at < node_.reads.size(); ++at)
            seesNeighbours |= graph_[node_.reads[at].value].desc.levels > 1 && !analysis.linearTaps[at];
        const bool optimize = in_.view.shape.optimize;
        const auto atBest = seesNeighbours || !optimize ? shader::Access::TexelCentres : shader::Access::OwnPixel;
        for (std::size_t at = 0; at < node_.reads.size(); ++at) {
            // Filtering gives an infinite texel's neighbours a weight of 0, which makes NaN. So a float texture is
            // spared that even when optimising is off.
            Read& read = node_.reads[at];
            if (optimize || !info(graph_[read.value].desc.format).isNormalized())
                read.access = std::max(analysis.access[at], atBest);
        }
        return !analysis.plainQuad || (binding_->vertex && (step_.depth.valid() || !optimize));
    }

    void callback() {
        const CallbackTraits traits =
            findCallback(in_.view.setup, desc_.callback.text, step_.title(), desc_.callback.where, in_.diagnostics);
        node_.op = Callback{desc_.callback.text, desc_.args.value_or(DrawArguments{})};
        node_.step->uniforms = in_.variables.add(step_.uniforms);
        keepsSomeIf(!traits.covers || desc_.args);
        for (const model::Input& input : step_.inputs) {
            const bool layered = input.from.target >= 0 && stateOf(run_, input.from).kind != TextureKind::Flat;
            const ValueId value = readInput(run_, input, index_, layered ? TextureKind::Array : TextureKind::Flat);
            if (value != ValueId::None) addCallbackRead({in_.build.resolved(value), input.name, input.sampling});
        }
        std::get<Callback>(node_.op).ownReads = node_.reads.size();
        readViewInputs(in_, node_);
        if (traits.depth && !desc_.depth.none && !step_.depth.valid()) {
            addOwnDepth(in_, node_, like_, {desc_.depth.clear, desc_.stencil ? desc_.stencil->clear : std::nullopt});
            if (drawsSceneAsTheViewWould()) in_.sceneDepth = node_.writes.back().value;
        }
        if (differ(sceneInto_, in_.view.shape.sceneSpace)) return finishConverted();
        finish();
    }

    // A texture holds only one sampling, so an input that wants another gets a copy.
    void addCallbackRead(Read read) {
        const External* named = graph_.external(read.value);
        const auto clashesByName = [&](const Read& other) {
            const External* same = graph_.external(other.value);
            return named && same && named->name == same->name && other.sampling != read.sampling;
        };
        if (clashesWithAny(read, node_.reads) || std::ranges::any_of(node_.reads, clashesByName))
            read.value = in_.build.duplicate(read.value);
        node_.reads.push_back(std::move(read));
    }

    // Then its depth serves as `scene.depth` too, and the scene need not be drawn twice.
    [[nodiscard]] bool drawsSceneAsTheViewWould() const {
        const int samples = in_.planner.device.samplesFor({like_.desc.format}, in_.view.shape.samples);
        return drawsPlainScene(step_) && run_.at.region == RegionId::Always && !desc_.args && desc_.camera.empty() &&
               step_.rect.empty() && !desc_.stencil && !desc_.depth.test && !desc_.depth.write && !desc_.depth.clear &&
               like_.sizeClass == in_.sceneSize.sizeClass && like_.desc.samples == samples &&
               !node_.step->viewpoint.cubeFace && step_.inputs.empty() && step_.uniforms.empty() && !node_.listened() &&
               !step_.repeat && node_.step->viewpoint.layer == 0;
    }

    // The host draws in its own space, over the earlier value taken there. Then all of it is converted back.
    void finishConverted() {
        const Space sceneSpace = in_.view.shape.sceneSpace;
        const Place place = places_[0];
        TargetState own{.name = "scene", .like = like_, .parts = {ValueId::None}};
        own.like.name = "scene";
        own.like.space = sceneSpace;
        own.like.desc.format = carrierFor(like_.desc.format);
        if (coverage_ == Coverage::Partial)
            own.parts[0] = in_.build.fit(current(in_, *place.target, place.part), own.like, sceneInto_);
        places_[0] = {&own, 0, sceneSpace};
        commitNode();

        Node back = stepNode(run_, step_, Copy{}, index_);
        back.name += " (converted)";
        back.step->listened = false;
        ValueDesc into = like_;
        into.space = sceneInto_;
        in_.build.makeCopy(back, own.parts[0], into, sceneSpace);
        commit(run_, std::move(back), {&place, 1}, Coverage::Whole);
        places_[0] = place;
        showResults(run_, step_, places_);
    }

    Run& run_;
    Lowering& in_;
    Graph& graph_;
    const Step& step_;
    const StepDesc& desc_;
    std::vector<Place> places_;
    int index_;
    StepRules rules_;
    const model::Binding* binding_;
    ValueDesc like_; // The first target.
    Node node_;
    Coverage coverage_ = Coverage::Whole;
    Space sceneInto_ = Space::Data; // What the scene that it draws is to be converted to.
};

} // namespace

Known known(const std::string& name, const TextureDesc& desc) {
    return {name,         desc.format,         desc.kind,
            desc.samples, Known::Unit::Pixels, {1.0 * desc.size.width, 1.0 * desc.size.height}};
}

Node stepNode(Run& run, const Step& step, Operation op, int index) {
    return {std::move(op), run.label + "." + step.name + run.at.path,
            StepInfo{step.name, step.desc.where, run.instance, index, run.use.listened.contains(step.name)},
            run.at.apart ? run.in.graph.addRegion(run.at.region, Apart{}) : run.at.region};
}

void commit(Run& run, Node node, std::span<const Place> places, Coverage coverage) {
    Lowering& in = run.in;
    const RegionId decider = in.graph.decider(node.region);
    const bool mayNotRun = decider != RegionId::Always;
    std::vector<Write> writes;
    for (const auto& [target, part, space] : places) {
        const ValueId before = coverage == Coverage::Partial || mayNotRun ? current(in, *target, part) : ValueId::None;
        ValueDesc like = partLike(in, *target, part);
        like.space = space;
        target->parts[part] = in.build.add(std::move(like));
        writes.push_back({target->parts[part], coverage == Coverage::Partial ? before : ValueId::None,
                          mayNotRun ? before : ValueId::None});
        if (target->global && !run.at.inOnce) target->global->writers.push_back(decider);
    }
    node.writes.insert(node.writes.begin(), writes.begin(), writes.end());
    in.build.add(std::move(node));
}

int tellListener(Run& run, const Step& step, int index, Probe::Tells which) {
    if (!run.use.listened.contains(step.name)) return 0;
    Node node = stepNode(run, step, Probe{which}, index);
    node.step->listened = false;
    const int announcement = node.step->announcement = run.in.build.hostCalls + 1;
    run.in.build.add(std::move(node));
    return announcement;
}

void showResults(Run& run, const Step& step, std::span<const Place> places) {
    // A `once` step shows what it has kept, when it is done.
    if (!run.in.view.shape.inspect || run.at.inOnce) return;
    for (const auto& [target, part, space] : places) {
        Node shown = stepNode(run, step, Probe{}, 0);
        shown.region = run.region;
        shown.step->listened = false;
        probe(run.in, std::move(shown), current(run.in, *target, part), partName(*target, part));
    }
}

void lowerClear(Run& run, const Step& step, const Place& place, int index, const Fill& fill) {
    const FormatInfo& format = info(place.target->like.desc.format);
    if (!StepRules(step, run.in.diagnostics).takes(known(place.target->name, place.target->like.desc))) return;
    Node node = stepNode(run, step, fill, index);
    node.raster.rect = run.in.variables.add(step.rect);
    if (!format.isDepth()) node.step->uniforms = run.in.variables.add(step.clear);
    if (step.kind != Step::Kind::Clear) {
        node.name += " (clear)";
        node.step->listened = false;
    }
    const bool keepsSome = format.isDepth() && (!fill.depth || (format.hasStencil() && !fill.stencil));
    commit(run, std::move(node), {&place, 1}, keepsSome || !step.rect.empty() ? Coverage::Partial : Coverage::Whole);
}

void lowerDraw(Run& run, const Step& step, std::vector<Place> places, int index) {
    Draw(run, step, std::move(places), index).lower();
}

} // namespace lacquer::plan::lowering
