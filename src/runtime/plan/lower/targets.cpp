// Targets: their sizes, their parts, and the value that each part has at this point of the chain.

#include "base/errors.hpp"
#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan::lowering {
namespace {

using model::Target;
using Rounding = Guard::Rounding;

Size sizeOfImage(Run& run, int image, const Location& where) {
    const ValueId value = imageValue(run, image, TextureKind::Flat, where);
    return value == ValueId::None ? run.size : run.in.build.sizeOf(value);
}

Size sizeOfTarget(Run& run, const Target& target, Size arriving) {
    Builder& build = run.in.build;
    if (target.atSourceSize) return arriving;
    if (!target.size.empty()) {
        const auto is = [](const Expression& side, int slot) { return side.terms.empty() && side.uses(slot); };
        if (is(target.size[0], model::WidthSlot) && is(target.size[1], model::HeightSlot)) return run.size;
        if (const std::optional<Size> elastic = elasticSize(run, Extent{1, 1}, target.size)) return *elastic;
        const Extent extent{wholeSide(run.decide(target.size[0], 0, Rounding::Down)),
                            wholeSide(run.decide(target.size[1], 0, Rounding::Down))};
        const bool ofView = target.size[0].uses(model::WidthSlot) && target.size[1].uses(model::HeightSlot);
        return ofView && extent == run.size.extent ? run.size : build.fixed(extent);
    }
    Size size = run.size;
    if (target.of.image >= 0) size = sizeOfImage(run, target.of.image, target.where);
    if (target.of.target >= 0 && !model::isSceneBuffer(target.of.target)) size = run.targets[target.of.target]->size();
    if (!target.scale.empty()) {
        const bool ofElastic = build.graph.elastic.contains(size.sizeClass);
        const std::optional<Size> elastic =
            ofElastic ? elasticSize(run, size.sizeClass, target.scale) : elasticSize(run, size.extent, target.scale);
        size = elastic ? *elastic
                       : build.scaled(size, run.decide(target.scale.front(), 0, Rounding::Exact),
                                      run.decide(target.scale.back(), 0, Rounding::Exact));
    }
    if (target.cube)
        needOneScale(run.in, Builder::describe(target.name, size, target.format, target.space),
                     "is a cube with no 'size'");
    return target.cube ? build.fixed({size.extent.height, size.extent.height}) : size;
}

TargetState describedBuffer(Run& run, const Target& target) {
    Lowering& in = run.in;
    const double words = target.words ? std::max(run.decide(*target.words, 0, Rounding::Down), 1.0) : 1;
    if (!checkBuffer(target, words, in.diagnostics)) throwErrors(in.diagnostics);
    const TextureDesc desc = TextureDesc::ofWords(static_cast<int>(words));
    const Size size = in.build.fixed(desc.size);
    const Texture ofHost{.size = desc.size, .format = desc.format, .kind = desc.kind};
    return {.name = target.name,
            .like = {run.label + "." + target.name, desc, size.sizeClass},
            .parts = {target.words
                          ? ValueId::None
                          : in.build.external({External::Kind::Buffer, target.name}, ofHost, size, Space::Data)}};
}

// As this compositor describes it. Throws Error past the limits.
TargetState described(Run& run, const Target& target, Size arriving) {
    if (target.isBuffer) return describedBuffer(run, target);
    const Device& device = run.in.planner.device;
    const Size size = sizeOfTarget(run, target, arriving);
    const auto count = [&](const std::optional<Expression>& given) {
        return given ? std::max(run.decide(*given, 0, Rounding::Down), 1.0) : 1;
    };
    const double layers = count(target.slices ? target.slices : target.layers);
    const double levels = target.allLevels ? std::min(levelCount(size.extent), limits::levels) : count(target.levels);
    if (!checkTarget(target, size.extent, layers, levels, device.side, run.in.diagnostics))
        throwErrors(run.in.diagnostics);
    const int samples =
        device.samplesFor(run.technique->multisampledFormats(), run.decide(target.samples, 0, Rounding::Down));
    ValueDesc like = Builder::describe(run.label + "." + target.name, size, target.format, target.space, samples);
    if (target.cube || target.slices) needOneScale(run.in, like, "is a cube or a volume whose size follows the view's");
    if (target.slices) {
        like.desc.kind = TextureKind::Volume;
        like.desc.layers = static_cast<int>(layers);
        return {.name = target.name, .like = like, .parts = {ValueId::None}};
    }
    return {target.name,
            like,
            target.kind(),
            static_cast<int>(layers),
            static_cast<int>(levels),
            std::vector(static_cast<std::size_t>(layers * levels), ValueId::None)};
}

TargetState& declare(Run& run, const Target& target, Size arriving) {
    Lowering& in = run.in;
    TargetState* own = nullptr;
    TargetState*& state = target.scope == Scope::Local ? own : in.shared[{target.scope, target.name}];
    // The first compositor to declare a chain target describes it for all.
    if (state && target.scope == Scope::Chain) {
        joinTarget(run, target, *state, state->whole());
        return *state;
    }
    TargetState fresh = described(run, target, arriving);
    const TextureDesc desc = fresh.whole();
    if (!state) {
        state = &in.targets.emplace_back(std::move(fresh));
        if (target.isDeclared || target.name != "output")
            in.graph.declaredBytes += desc.bytes() * (1 + target.oldestAge);
        addCells(run, target, *state);
    }
    joinTarget(run, target, *state, desc);
    return *state;
}

// No step writes it, so each of its parts is a load.
TargetState& atAge(Lowering& in, TargetState& target, int age) {
    TargetState*& earlier = target.earlier[age];
    if (!earlier)
        earlier = &in.targets.emplace_back(TargetState{.name = target.name,
                                                       .like = target.like,
                                                       .kind = target.kind,
                                                       .layers = target.layers,
                                                       .levels = target.levels,
                                                       .parts = std::vector(target.parts.size(), ValueId::None),
                                                       .cells = target.cells,
                                                       .start = Load::When::FrameBegan,
                                                       .age = age});
    return *earlier;
}

} // namespace

void declareTargets(Run& run, Size arriving) {
    Lowering& in = run.in;
    const std::vector<Target>& targets = run.technique->targets;
    if (in.targets.size() + targets.size() > std::size_t{4} * limits::steps)
        throw Error(Error::Cause::InvalidFile, "the chain has too many targets", run.definition->desc.where);
    std::map<std::string_view, int> sizeSlots;
    for (const auto& [name, slot] : run.definition->sizes) {
        sizeSlots[name] = slot;
        if (const int image = indexOf(run.definition->desc.images, name); image >= 0)
            in.variables.setSize(run.instance, slot, sizeOfImage(run, image, run.definition->desc.where));
    }

    run.targets.resize(targets.size());
    const auto add = [&](int index) {
        const Target& target = targets[index];
        if (model::isSceneBuffer(index)) {
            TargetState*& buffer = in.shared[{Scope::Chain, target.name}];
            if (!buffer) buffer = &in.targets.emplace_back(TargetState{target.name});
            run.targets[index] = buffer;
            return;
        }
        run.targets[index] = &declare(run, target, arriving);
        if (const auto slot = sizeSlots.find(target.name); slot != sizeSlots.end())
            in.variables.setSize(run.instance, slot->second, run.targets[index]->size());
    };
    add(model::InputTarget);
    std::ranges::for_each(run.technique->order, add);
}

// A buffer of the scene is drawn when it is first wanted.
TargetState& stateOf(Run& run, const Ref& ref) {
    TargetState& state = *run.targets[ref.target];
    if (state.parts.empty()) {
        const auto buffer = static_cast<model::ReservedTarget>(ref.target);
        setSceneBuffer(run.in, buffer, sceneBuffer(run.in, buffer, run.label, ref.where));
    }
    return ref.age > 0 ? atAge(run.in, state, ref.age) : state;
}

std::string partName(const TargetState& target, int part) {
    std::string name = target.name;
    if (target.kind != TextureKind::Flat) name += "[" + std::to_string(part / target.levels) + "]";
    if (target.levels > 1) name += "[" + std::to_string(part % target.levels) + "]";
    return name;
}

ValueDesc partLike(Lowering& in, const TargetState& target, int part) {
    if (target.isOnePart()) return target.like;
    const ValueDesc& like = target.like;
    return Builder::describe(like.name + partName(target, part).substr(target.name.size()),
                             in.build.level(target.size(), part % target.levels), like.desc.format, like.space,
                             like.desc.samples);
}

ValueId current(Lowering& in, TargetState& target, int part) {
    ValueId& value = target.parts[part];
    if (value != ValueId::None && !(target.start && in.graph.hostMayChange(value))) return value;
    const ValueDesc like = partLike(in, target, part);
    if (!target.start) return value = in.build.blank(like);
    const Load load{target.cells[part], *target.start, target.age};
    if (in.graph.isElastic(like)) return value = loadElastic(in, like, load);
    // What has been made of a global target holds only until a callback could render a view that draws it.
    const int version = target.start == Load::When::Latest && in.view.shape.hostMayNest ? in.build.hostCalls : 0;
    return value = in.build.load(like, load, version);
}

int layersOf(Run& run, const Ref& ref) { return ref.subscripts.empty() ? stateOf(run, ref).layers : 1; }

Place placeOf(Run& run, const Ref& ref, int index, int layer) {
    TargetState& state = stateOf(run, ref);
    if (ref.lastWritten) return {&state, state.lastWritten, run.spaceOf(ref)};
    auto subscript = ref.subscripts.begin();
    const auto next = [&](int otherwise, int count) {
        const double given =
            subscript == ref.subscripts.end() ? otherwise : run.decide(*subscript++, index, Rounding::Down);
        return static_cast<int>(std::clamp(given, 0.0, count - 1.0));
    };
    const int first = state.kind == TextureKind::Flat ? 0 : next(layer, state.layers) * state.levels;
    return {&state, first + next(0, state.levels), run.spaceOf(ref)};
}

ValueId whole(Lowering& in, TargetState& target) {
    ValueDesc like = target.like;
    like.desc = target.whole();
    like.desc.samples = 1;
    like.desc.levels = std::min(target.levels, levelCount(like.desc.size));
    if (like.desc.plain() || target.isOnePart()) return current(in, target, 0);
    std::vector<ValueId> parts;
    for (int layer = 0; layer < target.layers; ++layer)
        for (int level = 0; level < like.desc.levels; ++level)
            parts.push_back(current(in, target, layer * target.levels + level));
    if (parts != target.gatheredParts) target.gathered = in.build.gather(parts, like);
    target.gatheredParts = std::move(parts);
    return target.gathered;
}

ValueId readRef(Run& run, const Ref& ref, int index, TextureKind kind, bool mips) {
    if (ref.image >= 0) return imageValue(run, ref.image, kind, ref.where);
    if (ref.target == model::SceneDepth && run.unscaledDepth) return run.unscaledDepth->parts[0];
    TargetState& state = stateOf(run, ref);
    if (namesPart(ref, kind) || (!mips && state.kind == TextureKind::Flat))
        return current(run.in, state, placeOf(run, ref, index, 0).part);
    return whole(run.in, state);
}

ValueId readInput(Run& run, const model::Input& input, int index, TextureKind kind) {
    if (!input.mipmaps) return readRef(run, input.from, index, kind, true);
    TargetState& state = stateOf(run, input.from);
    // The file's own check cannot know the format of a chain target.
    if (const FormatInfo& format = info(state.like.desc.format); format.isDepth() || format.isInteger()) {
        run.in.diagnostics.push_back({input.from.where, "'mipmaps' cannot average depth or integers"});
        return ValueId::None;
    }
    if (namesPart(input.from, kind) || state.kind == TextureKind::Flat)
        return run.in.build.withMipmaps({readRef(run, input.from, index, kind, false)}, TextureKind::Flat);
    std::vector<ValueId> layers(state.layers);
    for (int layer = 0; layer < state.layers; ++layer) layers[layer] = current(run.in, state, layer * state.levels);
    return run.in.build.withMipmaps(layers, state.kind);
}

} // namespace lacquer::plan::lowering
