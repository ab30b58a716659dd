// Flattening, at the level of targets and images: their sizes, their parts, and where their values live.

#include "plan/flattener.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>
#include <utility>

namespace lacquer::plan {
namespace {

using Rounding = Guard::Rounding;

int clampedCount(double value, int least, int most) { return static_cast<int>(std::clamp<double>(value, least, most)); }

} // namespace

Size Flattener::sizeOfTarget(Run& run, const Target& target) {
    if (!target.size.empty()) {
        const Extent extent{clampedCount(decide(run, target.size[0], 0, Rounding::Down), 1, 1 << 30),
                            clampedCount(decide(run, target.size[1], 0, Rounding::Down), 1, 1 << 30)};
        const bool ofView = target.size[0].uses(format::WidthSlot) && target.size[1].uses(format::HeightSlot);
        return ofView && extent == run.size.extent ? run.size : fixed(extent);
    }
    Size of = run.size;
    if (target.of.target >= FirstOwnTarget) of = run.targets[target.of.target]->size;
    if (target.of.image >= 0)
        if (const ValueId id = image(run, target.of.image, TextureKind::Flat, target.where); id != ValueId::None)
            of = sizeOf(id);
    if (target.scale.empty()) return of;
    return scaled(of, decide(run, target.scale.front(), 0, Rounding::Exact),
                  decide(run, target.scale.back(), 0, Rounding::Exact));
}

TargetState& Flattener::declare(Run& run, const Target& target) {
    const auto refuse = [&](const std::string& why) {
        error(target.where, "target " + quote(target.name) + " " + why);
        if (mode_ != Mode::Files) throwErrors(diagnostics_);
    };
    TargetState& state = states_.emplace_back();
    state.size = sizeOfTarget(run, target);
    if (target.cube && target.size.empty()) state.size = fixed({state.size.extent.height, state.size.extent.height});
    const Extent extent = state.size.extent;
    const bool sizeKnown =
        target.size.empty() ? mode_ == Mode::Run : canJudge(run, target.size[0]) && canJudge(run, target.size[1]);
    if (!target.size.empty() || target.of.valid())
        state.basis = !target.size.empty() && sizeKnown ? SizeBasis::Fixed : SizeBasis::Other;
    if (sizeKnown && std::max(extent.width, extent.height) > device_.side)
        refuse("would be " + sizeText(extent) + "; a side can be at most " + std::to_string(device_.side));
    if (target.cube && extent.width != extent.height)
        refuse("is a cube, so it must be square, not " + sizeText(extent));

    const auto count = [&](const std::optional<Expression>& given, int most, const char* what) {
        const double value = given ? decide(run, *given, 0, Rounding::Down) : 1;
        if (value > most && canJudge(run, *given))
            refuse("would have " + Value(value).toString() + what + "; the limit is " + std::to_string(most));
        return clampedCount(value, 1, most);
    };
    state.layers = count(target.layers, limits::layers, " layers");
    state.levels = target.allLevels ? std::min(levelCount(extent), limits::levels)
                                    : count(target.levels, limits::levels, " levels");
    if (target.layers) state.kind = target.cube ? TextureKind::Cube : TextureKind::Array;

    const FormatInfo& format = info(target.format);
    const int samples = clampedCount(decide(run, target.samples, 0, Rounding::Down), 1,
                                     format.isInteger() ? device_.integerSamples : device_.samples);
    const CompositorDesc& desc = run.definition.desc;
    const Space space = format.isDepth() || format.isInteger() ? Space::Data
                        : target.name == "output"              ? desc.outputSpace
                                                               : desc.inputSpace;
    state.like = describe(run.label + "." + target.name, state.size, target.format, space, samples);
    state.key = (target.scope == Scope::Global ? "global" : run.key) + "/" + target.name;
    const bool exposed =
        graph.instances[run.instance].parent < 0 && std::ranges::count(run.use.exposed, target.name) > 0;
    state.history = target.history && (target.historyIsRead || exposed) && target.scope != Scope::Global;
    state.carried = target.history && target.scope == Scope::Global && target.lastWriter >= 0;
    state.imported = target.scope == Scope::Global && target.lastWriter < 0;
    state.instance = run.instance;
    state.parts.assign(std::size_t{1} * state.layers * state.levels, ValueId::None);
    if (target.name != "output" || target.history)
        graph.declaredBytes +=
            TextureDesc{extent, target.format, samples, state.kind, state.layers, state.levels}.bytes();
    return state;
}

void Flattener::pinReaders(const TargetState& target) {
    for (Node& node : graph.nodes)
        for (const Read& read : node.reads) node.pinned |= std::ranges::count(target.parts, read.value) > 0;
}

void Flattener::declareTargets(Run& run) {
    const std::vector<Target>& targets = run.technique->targets;
    if (states_.size() + targets.size() > std::size_t{4} * limits::steps)
        throw Error(Error::Cause::InvalidFile, "the chain has too many targets", run.definition.desc.where);
    for (std::size_t index = OutputTarget; index < targets.size(); ++index) {
        const Target& target = targets[index];
        if (index >= SceneDepth && index < FirstOwnTarget) {
            run.targets.push_back(&scene_[index]);
            continue;
        }
        if (target.scope == Scope::Local) {
            run.targets.push_back(&declare(run, target));
            continue;
        }
        // The first to declare it describes it; but a global that was only read so far is the writer's to describe.
        TargetState*& shared = shared_[(target.scope == Scope::Global ? "global/" : "chain/") + target.name];
        const bool replaces = shared && shared->imported && target.lastWriter >= 0;
        if (replaces) pinReaders(*shared);
        if (!shared || replaces) shared = &declare(run, target);
        run.targets.push_back(shared);
    }
}

GraphValue Flattener::partLike(const TargetState& target, int part) {
    GraphValue like = target.like;
    const int level = part % target.levels;
    const Size size = scaled(target.size, std::ldexp(1, -level), std::ldexp(1, -level));
    like.sizeClass = size.sizeClass;
    like.desc.size = levelSize(target.size.extent, level);
    if (target.kind != TextureKind::Flat) like.name += "[" + std::to_string(part / target.levels) + "]";
    if (target.levels > 1) like.name += "[" + std::to_string(level) + "]";
    return like;
}

ValueId Flattener::current(TargetState& target, int part) {
    ValueId& value = target.parts[part];
    if (value != ValueId::None) return value;
    const GraphValue like = partLike(target, part);
    if (!target.history && !target.imported && !target.carried) return value = blank(like);
    value = add(like);
    target.stores[part] = static_cast<int>(graph.stores.size());
    graph[value].home = {Home::Kind::Front, target.stores[part]};
    graph.stores.push_back(
        {target.key + "/" + std::to_string(part), like.desc, target.history, !target.history, false, target.instance});
    if (!target.carried) return value;
    // The first view of the frame takes a copy, as it is about to replace the original.
    const std::string key = graph.stores.back().key + "/last";
    value = copyOf(value);
    graph.keep(graph[value].producer, {.key = key, .global = true, .everyFrame = true});
    return value;
}

TargetState& Flattener::stateOf(Run& run, const Ref& ref) {
    TargetState& state = *run.targets[ref.target];
    if (state.parts.empty()) {
        const ValueId value = sceneBuffer(static_cast<ReservedTarget>(ref.target), ref.where);
        state = {.like = graph[value], .size = sizeOf(value), .parts = {value}};
    }
    return state;
}

// An author cannot know the samples of the view's scene. At another size, the step draws against a copy.
void Flattener::fitSceneDepth(Run& run, const Step& step, int index) {
    TargetState& scene = stateOf(run, step.depth);
    const GraphValue color = partLike(stateOf(run, step.targets[0]), partOf(run, step.targets[0], index, 0));
    const bool sameSize = color.desc.size == scene.like.desc.size;
    if (sameSize && color.desc.samples == scene.like.desc.samples) return;
    const Size size{color.sizeClass, color.desc.size};
    const GraphValue like = describe(scene.like.name, size, scene.like.desc.format, Space::Data, color.desc.samples);
    const ValueId value =
        sameSize && like.desc.samples == 1 ? blit(scene.parts[0], like) : copy(scene.parts[0], like, Space::Data);
    if (!sameSize) run.targets[SceneDepth] = &states_.emplace_back();
    *run.targets[SceneDepth] = {.like = like, .size = size, .parts = {value}};
}

int Flattener::partOf(Run& run, const Ref& ref, int index, int layer) {
    const TargetState& state = stateOf(run, ref);
    if (ref.lastWritten) return state.lastWritten;
    auto subscript = ref.subscripts.begin();
    const auto next = [&](int otherwise, int count) {
        return clampedCount(subscript == ref.subscripts.end() ? otherwise
                                                              : decide(run, *subscript++, index, Rounding::Down),
                            0, count - 1);
    };
    const int first = state.kind == TextureKind::Flat ? 0 : next(layer, state.layers) * state.levels;
    return first + next(0, state.levels);
}

ValueId Flattener::whole(TargetState& target) {
    GraphValue like = target.like;
    like.desc = {target.size.extent, like.desc.format, 1,
                 target.kind,        target.layers,    std::min(target.levels, levelCount(target.size.extent))};
    if (like.desc.plain()) return current(target, 0);
    std::vector<ValueId> parts;
    for (int layer = 0; layer < target.layers; ++layer)
        for (int level = 0; level < like.desc.levels; ++level)
            parts.push_back(current(target, layer * target.levels + level));
    if (parts != target.gatheredParts) target.gathered = gather(parts, like);
    target.gatheredParts = std::move(parts);
    return target.gathered;
}

ValueId Flattener::image(Run& run, int index, TextureKind kind, const Location& where) {
    const auto [entry, fresh] = run.images.try_emplace({index, kind}, ValueId::None);
    if (!fresh) return entry->second;
    const ImageDesc& desc = run.definition.desc.images[index];
    const Space space = desc.data ? Space::Data : run.definition.desc.inputSpace;
    const auto inSpace = [&](ValueId value, Space given) {
        const TextureKind held = graph[value].desc.kind;
        if (!differ(given, space) || held == TextureKind::Volume) return value;
        if (held == TextureKind::Flat || graph[value].producer >= 0)
            return converted(value, given, space, run.label + "." + desc.name.text);
        error(where, "the colour of the host's layered texture " + quote(graph[value].name) +
                         " cannot be converted for " + quote(run.label) +
                         "; give it in that compositor's space, or as data");
        return value;
    };
    if (index < std::ssize(run.wired) && run.wired[index])
        return entry->second = inSpace(run.wired[index]->first, run.wired[index]->second);

    const bool nested = graph.instances[run.instance].parent >= 0;
    const auto [set, wasTexture] =
        !nested && index < std::ssize(run.use.images) ? run.use.images[index] : ImageSource{};
    const std::string& name = set.empty() ? desc.name.text : set.text;
    if (const std::optional<Texture> texture = set.empty() && !desc.file.empty() ? std::nullopt : view_.texture(name))
        return entry->second = inSpace(namedTexture(name, *texture), texture->space);

    const Text& file = set.empty() ? desc.file : set;
    const bool absent = set.empty() ? file.empty() && desc.color.empty() : wasTexture;
    if (absent && mode_ == Mode::Host && set.empty())
        error(where, quote(run.label) + " needs the image " + quote(desc.name.text) +
                         ", which the host does not supply: set it to a picture file or a texture");
    if (absent && mode_ != Mode::Run) return ValueId::None;
    try {
        const std::shared_ptr<const Picture> picture =
            absent               ? library_.picture({.color = {0, 0, 0, 0}}, {}, space, kind)
            : mode_ == Mode::Run ? library_.pictureOrLast(desc, file, space, kind)
                                 : library_.picture(desc, file, space, kind);
        const Image& pixels = picture->image;
        const Texture texture{
            0, pixels.size, device_.filterable(picture->format), space, pixels.kind, pixels.depth, picture->levels};
        entry->second = external({External::Kind::Picture, run.label + "." + desc.name.text, picture}, texture,
                                 fixed(pixels.size), space);
    } catch (const Error& problem) {
        append(diagnostics_, problem.diagnostics());
    }
    return entry->second;
}

ValueId Flattener::readRef(Run& run, const Ref& ref, int index, TextureKind kind, bool mips) {
    if (ref.image >= 0) return image(run, ref.image, kind, ref.where);
    TargetState& state = stateOf(run, ref);
    const bool named = !ref.subscripts.empty() || (ref.lastWritten && kind == TextureKind::Flat);
    return named || (!mips && state.kind == TextureKind::Flat) ? current(state, partOf(run, ref, index, 0))
                                                               : whole(state);
}

// A callback's own depth buffer does not count.
bool Flattener::writesOnlyGlobals(const Node& node) const {
    return std::ranges::all_of(node.allWrites(), [&](const Write& write) {
        return graph[write.value].name.empty() || std::ranges::any_of(shared_, [&](const auto& entry) {
                   return entry.first.starts_with("global/") &&
                          std::ranges::count(entry.second->parts, write.value) > 0;
               });
    });
}

// Each part gets a latch that opens once a frame, so that what only it needs is skipped in later views too.
void Flattener::shareGlobal(TargetState& target) {
    if (std::exchange(target.drawn, true)) return;
    for (int part = 0; part < std::ssize(target.parts); ++part) {
        ValueId& value = target.parts[part];
        if (target.carried && (value == ValueId::None || !graph.nodes[graph[value].producer].step))
            continue; // Its steps are off.
        if (value == ValueId::None) current(target, part);
        const std::string key = target.key + "/" + std::to_string(part);
        const bool latched = graph.nodes[graph[value].producer].keepLatch >= 0;
        if (!writesOnlyGlobals(graph.nodes[graph[value].producer]) ||
            (!latched && graph[value].home.kind != Home::Kind::Pool))
            value = copyOf(value);
        if (graph.nodes[graph[value].producer].keepLatch < 0)
            graph.keep(graph[value].producer,
                       {.key = key + "/drawn", .global = true, .everyFrame = true, .yields = true});
        const Node& producer = graph.nodes[graph[value].producer];
        Latch& latch = graph.latches[producer.keepLatch];
        if (!latch.global) latch.key = key + "/drawn";
        latch.global = true;
        int count = 0;
        for (const Write& write : producer.allWrites()) {
            if (graph[write.value].home.kind != Home::Kind::Front) continue;
            Store& store = graph.stores[graph[write.value].home.index];
            if (write.value == value)
                store.key = key;
            else if (!store.global)
                store.key = latch.key + "/" + std::to_string(count++);
            store.global = true;
        }
    }
}

void Flattener::keepHistory(TargetState& target) {
    for (int part = 0; part < std::ssize(target.parts) && target.history; ++part) {
        const ValueId last = target.parts[part];
        if (last == ValueId::None) continue;
        if (!target.stores.contains(part)) {
            target.parts[part] = ValueId::None;
            (void)current(target, part);
            target.parts[part] = last;
        }
        const int store = target.stores[part];
        if (graph[last].home == Home{Home::Kind::Front, store}) continue;
        graph.stores[store].swaps = true;
        place(last, {Home::Kind::Back, store});
    }
}

void Flattener::expose(Run& run) {
    for (const std::string& name : run.use.exposed) {
        const int index = indexOf(run.technique->targets, name);
        if (index < 0) continue; // Another technique has it.
        TargetState& state = stateOf(run, {.target = index});
        ValueId value = resolved(whole(state));
        // A layered texture that already has a home cannot be copied by a quad.
        if (!graph[value].desc.plain() && graph[value].home.kind != Home::Kind::Pool)
            value = gather(state.gatheredParts, graph[value]);
        graph.stores.push_back({exposedKey(run.key, name), graph[value].desc});
        place(value, {Home::Kind::Front, static_cast<int>(graph.stores.size()) - 1});
    }
}

} // namespace lacquer::plan
