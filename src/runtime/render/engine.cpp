#include "render/engine.hpp"

#include "render/target.hpp"

#include <algorithm>

namespace lacquer::render {

Engine::Engine(const Loader& loader, const RendererDesc& desc)
    : settings(desc.settings), library(std::make_unique<model::PackedLibrary>(model::makeLibrary(desc))),
      cache(desc.cacheFolder) {
    if (loader.load) {
        gpuOrNull = std::make_shared<Gpu>(loader, cache, library->translator());
        device = gpuOrNull->gl.device;
        deviceName = gpuOrNull->gl.name;
    }
    screen = std::make_shared<Target>(*this);
}

Engine::~Engine() = default;

Gpu& Engine::gpu() const {
    if (!gpuOrNull || gpuOrNull->gl.abandoned) throw Error(Error::Cause::System, "this renderer has no GL context");
    return *gpuOrNull;
}

bool Engine::hostMayNest() const { return targets.size() + (screen->views().empty() ? 0 : 1) > 1; }

Target* Engine::findTarget(std::string_view name) const {
    const auto found =
        std::ranges::find_if(targets, [&](const auto& target) { return !name.empty() && target->name() == name; });
    return found == targets.end() ? nullptr : found->get();
}

Target* Engine::findTarget(const plan::External& external) const {
    return external.kind == plan::External::Kind::Named && !hostTextures.contains(external.name)
               ? findTarget(external.name)
               : nullptr;
}

std::optional<Texture> Engine::describeTexture(std::string_view name) const {
    std::optional<Texture> texture;
    if (const auto found = hostTextures.find(name); found != hostTextures.end())
        texture = found->second;
    else if (const Target* target = findTarget(name); target && !target->size().empty())
        texture = target->texture();
    if (texture) texture->id = 0;
    return texture;
}

void Engine::fail(const Error& error) {
    if (!failure_) failure_ = error;
}

void Engine::drawTargets(Target* only) {
    if (const auto listener = beforeFrame) (*listener)();
    gpu().state.forget();
    if (only)
        order_.assign(1, only->shared_from_this());
    else {
        order_.assign(targets.begin(), targets.end());
        std::erase_if(order_, [](const auto& target) { return !target->automatic(); });
        if (screen->automatic()) order_.push_back(screen);
    }
    for (const auto& target : order_)
        if (!target->removed) target->drawOnce();
    // Chains go on loading in views that were not drawn.
    for (const auto& target : targets)
        for (const auto& view : target->views()) view->advanceLoading();
    for (const auto& view : screen->views()) view->advanceLoading();
    gpu().finishDispatches();
    if (const auto listener = afterFrame) (*listener)();
}

void Engine::renderFrame(const Frame* given, Target* only) {
    Gpu& context = gpu();
    const GlScope scope(*this, drawing_);
    if (drawing_) {
        if (!only)
            throw Error(Error::Cause::BadRequest, "a frame is already being drawn; from a callback, render one target");
        if (only == screen.get() && screen->automatic())
            throw Error(Error::Cause::BadRequest,
                        "to render the screen from a callback, call setAutomatic(false) first");
        only->draw();
        return context.finishDispatches();
    }
    if (given) {
        const double delta =
            given->deltaSeconds.value_or(*frame.index < 0 ? 0 : given->timeSeconds - frame.timeSeconds);
        const int index = given->index.value_or(*frame.index == std::numeric_limits<int>::max() ? 0 : *frame.index + 1);
        frame = {given->size, given->timeSeconds, delta, index, given->date, given->pointer};
        if (!only || only == screen.get()) screen->resize(given->size);
    }
    screen->findFramebuffer();
    ++serial;
    stats.passesRun = 0;

    const auto dropUndeclaredGlobals = [this] {
        std::erase_if(globals, [](const auto& entry) { return entry.second.use_count() == 1; });
    };
    dropUndeclaredGlobals(); // The last view to declare one may have been removed since.
    drawing_ = true;
    const auto finish = [&] {
        drawing_ = false;
        order_.clear();
        context.finishDispatches();
        dropUndeclaredGlobals();
        context.endFrame(std::exchange(trimNow, false));
        return std::exchange(failure_, std::nullopt);
    };
    try {
        drawTargets(only);
    } catch (...) {
        finish();
        throw;
    }
    if (const std::optional<Error> failure = finish()) throw Error(*failure);
}

GlScope::GlScope(Engine& engine, bool alwaysRestore) {
    gl::State& state = engine.gpu().state;
    state.forget();
    engine.gpu().pool.setLimit(engine.settings.memoryLimit);
    if (engine.settings.restoreState || alwaysRestore) saved_.emplace(state);
}

} // namespace lacquer::render
