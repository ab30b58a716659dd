// A whole frame: the manual's "Layouts".

#include "reference/interpreter.hpp"

#include "reference/access.hpp"
#include "reference/callbacks.hpp"
#include "reference/draws.hpp"
#include "reference/once.hpp"
#include "reference/sampling.hpp"
#include "reference/steps.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

// Draws the scene's buffers into `view.scene`, and gives its colour.
Picture drawScene(ViewRun& view, Extent size, Format destination) {
    const bool handedOver = handsOverScene(view.desc);
    const auto drawn = [&](const std::string& callback, Surface color, Surface* depth) {
        const Canvas canvas{
            .colors = {&color}, .depth = depth, .area = color.area(), .depthTest = Compare::Less, .writesDepth = true};
        if (handedOver)
            paint(canvas, {callback, view.frame.timeSeconds});
        else
            callBack(view, canvas, callback);
        return color;
    };
    const Extent own = handedOver ? hostScene.size : size;
    const int samples = handedOver ? 1 : view.desc.samples;
    Surface depth(own, Format::Depth24Stencil8, samples);
    Surface color = drawn("scene", {own, Format::Rgba16F, samples}, &depth);
    view.scene["scene"] = {Buffer(color)};
    view.scene["scene.depth"] = {Buffer(handedOver ? scaled({depth}, size, Space::Data) : depth), true};
    for (const char* name : {"scene.normals", "scene.velocity"}) {
        Surface atViewSize(size, Format::Rgba16F);
        fill(atViewSize, Space::Data, {drawn(name, {own, Format::Rgba16F}, nullptr), Space::Data, true});
        view.scene[name] = {Buffer(atViewSize), true};
    }
    // The samples may be drawn in the format of what takes them, and so be rounded before they are resolved.
    const auto first = std::ranges::find(view.desc.chain, true, &UseDesc::enabled);
    const Format taker = first == view.desc.chain.end()
                             ? destination
                             : view.compositor(first->use).target("input")->format.value_or(Format::Rgba16F);
    for (Color& sample : color.texels)
        if (samples > 1) sample = either(sample, stored(sample, taker));
    return {color, view.desc.sceneSpace};
}

Picture runChain(ViewRun& view, Picture picture, Extent size) {
    std::vector<UseDesc> chain = view.desc.chain;
    std::erase_if(chain, [](const UseDesc& use) { return !use.enabled; });

    std::map<std::string, int> filesBefore;
    for (auto use = chain.begin(); use != chain.end(); ++use) {
        Names writtenLater;
        for (auto later = use + 1; later != chain.end(); ++later)
            writtenLater.merge(accessOf(view, view.compositor(later->use), view.compositor(later->use).steps).writes);
        Instance instance{view, view.compositor(use->use), use->use.text, use->name + "/", size, filesBefore};
        countFiles(view, use->use, filesBefore);
        instance.bind(use->params);
        instance.origins["input"].fleeting = true;
        instance.start(picture);
        runCompositor(instance, writtenLater);
        picture = instance.result();
        if (view.world.exposed.contains(use->name))
            for (const std::string& name : view.world.exposed.at(use->name))
                if (instance.targets.contains(name))
                    view.outcome.pictures[use->name + "." + name] = instance.named(name).buffer;
    }

    return picture;
}

void drawView(ViewRun& view, Surface& target, Space space) {
    const Rect viewport = pixelsOf(view.desc.viewport, target.size);
    if (!view.desc.active || viewport.size().empty()) return;
    const auto side = [&](int pixels) { return std::max(static_cast<int>(pixels * view.desc.scale + 1e-6), 1); };
    const Extent size{side(viewport.width), side(viewport.height)};
    const std::array sizes{viewport.size(), size};
    const bool resized = std::exchange(view.memory.views[view.desc.name].sizes, sizes) != sizes;
    for (auto& [path, use] : view.uses()) use.restarts += resized;

    const Picture picture = runChain(view, drawScene(view, size, target.format), size);
    // A `use` step that is off keeps its history, unless the view is resized in that time.
    for (auto& [path, use] : view.uses())
        if (resized && use.ranIn != view.memory.frame) use.targets.clear();

    const Surface shown = scaled(picture, viewport.size(), space);
    draw({.colors = {&target}, .area = viewport, .blend = view.desc.blend},
         [&](int x, int y) { return Fragment{{shown.at(x - viewport.x, y - viewport.y)}}; });
}

void forEachView(const LayoutDesc& layout, const std::function<void(const ViewDesc&)>& visit) {
    for (const TextureTargetDesc& target : layout.targets) std::ranges::for_each(target.views, visit);
    std::ranges::for_each(layout.views, visit);
}

// Adds the names of a compositor's global targets, and those of the compositors that it uses.
void addDeclared(const Files& files, const Text& path, const std::string& quality, Names& names) {
    const Compositor& file = files.compositor(path.text, quality);
    for (const TargetDesc& target : file.targets)
        if (target.scope == Scope::Global) names.insert(target.name.text);
    forEachStep(file.steps, [&](const StepDesc& step) {
        if (!step.use.empty()) addDeclared(files, step.use, quality, names);
    });
}

// A global target lasts as long as an enabled compositor declares it, in any view as that was last drawn.
void beginGlobals(const World& world, Memory& memory) {
    Names declared;
    forEachView(world.layout, [&](const ViewDesc& view) {
        Names& own = memory.views[view.name].declared;
        if (view.active) own.clear();
        for (const UseDesc& use : view.chain)
            if (view.active && use.enabled) addDeclared(world.files, use.use, view.quality, own);
        declared.insert(own.begin(), own.end());
    });
    std::erase_if(memory.globals, [&](const auto& global) { return !declared.contains(global.first); });
    for (auto& [name, global] : memory.globals) global.atFrameStart = global.left.buffer;
}

Names sampledBy(const TextureTargetDesc& target) {
    Names names;
    for (const ViewDesc& view : target.views) {
        if (!view.active) continue;
        for (const Text& input : view.inputs) names.insert(input.text);
        for (const UseDesc& use : view.chain)
            for (const NamedValue& param : use.params)
                if (use.enabled) names.insert(param.value.text());
    }
    return names;
}

Outcome drawFrame(const World& world, const Frame& frame, Memory& memory) {
    Outcome outcome;
    beginGlobals(world, memory);
    Surface video(hostVideo.size, hostVideo.format);
    paint({.colors = {&video}, .area = video.area()}, {"props", frame.timeSeconds});
    std::map<std::string, Picture> textures{{"video", {video, hostVideo.space}}};
    for (const TextureTargetDesc& target : world.layout.targets) {
        const auto last = memory.textureTargets.find(target.name.text);
        const bool lasts = last != memory.textureTargets.end() && last->second.size == target.size;
        textures.emplace(target.name.text,
                         Picture{lasts ? last->second : Surface(target.size, target.format), target.space});
    }

    const auto drawViews = [&](const TextureTargetDesc& target, const std::vector<ViewDesc>& views) {
        Surface surface(target.size, target.format);
        for (const ViewDesc& desc : views) {
            ViewRun view{world, frame, desc, memory, outcome, textures};
            drawView(view, surface, target.space);
        }
        return surface;
    };
    // Each texture target comes after those that it samples. One that is under way still has the last frame.
    Names begun;
    const std::function<void(const TextureTargetDesc&)> drawTarget = [&](const TextureTargetDesc& target) {
        const std::string& name = target.name.text;
        if (!begun.insert(name).second) return;
        for (const TextureTargetDesc& other : world.layout.targets) {
            if (!sampledBy(target).contains(other.name.text)) continue;
            drawTarget(other);
            outcome.remembers |= !outcome.pictures.contains(other.name.text);
        }
        const Surface surface = drawViews(target, target.views);
        textures.at(name).surface = surface;
        memory.textureTargets.insert_or_assign(name, surface);
        outcome.pictures[name] = Buffer(surface);
    };
    std::ranges::for_each(world.layout.targets, drawTarget);
    outcome.pictures["screen"] = Buffer(drawViews(world.screen, world.layout.views));
    return outcome;
}

} // namespace

Outcome Interpreter::render(const World& world, const Frame& frame) {
    ++memory_.frame;
    for (;;) {
        try {
            Memory next = memory_;
            Outcome outcome = drawFrame(world, frame, next);
            memory_ = std::move(next);
            return outcome;
        } catch (const RunAgain& due) {
            auto& runs = due.global.empty() ? memory_.views[due.view].uses[due.path].onceRuns
                                            : memory_.globals[due.global].onceRuns;
            runs[due.key].stamp.clear();
        }
    }
}

void Interpreter::restart(const std::string& view, const std::string& use) {
    std::map<std::string, UseMemory>& uses = memory_.views[view].uses;
    if (!use.empty()) return void(std::erase_if(uses, [&](const auto& it) { return it.first.starts_with(use + "/"); }));
    for (auto& [path, memory] : uses) {
        memory.targets.clear();
        ++memory.restarts;
    }
}

} // namespace lacquer::reference
