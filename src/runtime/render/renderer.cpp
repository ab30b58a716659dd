#include "base/errors.hpp"
#include "render/check.hpp"
#include "render/target.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer {

using render::Target;

class Renderer::Impl : public render::Engine {
public:
    using Engine::Engine;

    std::uint64_t reloaded = 0; // The library's generation at the last reload.

    /// The texture targets, each after those that it samples, then the screen.
    std::vector<Target*> inDrawingOrder(double time) {
        std::vector<Target*> order;
        std::set<Target*> seen;
        const std::function<void(Target*)> visit = [&](Target* target) {
            if (!target || !target->automatic() || !seen.insert(target).second) return;
            std::ranges::for_each(target->sampled(time), visit);
            order.push_back(target);
        };
        for (const auto& target : targets) visit(target.get());
        visit(screen.get());
        return order;
    }
};

std::string_view version() { return LACQUER_VERSION; }

Renderer::Renderer(const Loader& loader, const RendererDesc& desc) : impl_(std::make_unique<Impl>(loader, desc)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::abandonContext() {
    if (impl_->gpuOrNull) impl_->gpuOrNull->gl.abandoned = true;
}

RenderSettings& Renderer::settings() { return impl_->settings; }

const std::string& Renderer::deviceName() const { return impl_->deviceName; }

RenderTarget& Renderer::screen() { return *impl_->screen; }

void Renderer::setScreen(const FramebufferDesc& desc) {
    const auto isLight = [](float nits) { return nits > 0 && nits <= 10'000; };
    if (!isLight(desc.display.peakNits) || !isLight(desc.display.whiteNits))
        throw Error(Error::Cause::BadRequest, "a display's peak and white must be above 0, and at most 10,000 nits");
    impl_->screen->setFramebuffer(desc);
}

RenderTarget& Renderer::addTarget(const TextureTargetDesc& desc) {
    if (impl_->isTextureName(desc.name.text))
        throw Error(Error::Cause::BadRequest, "there is already a texture named " + quote(desc.name.text),
                    desc.name.where);
    if (impl_->targets.size() >= limits::views)
        throw Error(Error::Cause::BadRequest, "there can be at most " + counted(limits::views, "texture target"),
                    desc.name.where);
    auto added = std::make_shared<Target>(*impl_, desc);
    std::size_t bytes = added->pooledBytes();
    for (const auto& target : impl_->targets) bytes += target->pooledBytes();
    if (bytes > impl_->settings.memoryLimit)
        throw Error(causeAt(desc.name.where),
                    "the texture targets need " + megabytes(bytes) + "; the limit is " +
                        megabytes(impl_->settings.memoryLimit),
                    desc.name.where);
    return *impl_->targets.emplace_back(std::move(added));
}

void Renderer::removeTarget(const RenderTarget& target) {
    const auto found = std::ranges::find_if(impl_->targets, [&](const auto& each) { return each.get() == &target; });
    if (found == impl_->targets.end())
        throw Error(Error::Cause::BadRequest, "that is no texture target of this renderer");
    // The frame in progress may still hold it.
    (*found)->removed = true;
    for (const auto& view : (*found)->views()) view->removed = true;
    impl_->targets.erase(found);
    impl_->trimNow = true;
}

std::vector<RenderTarget*> Renderer::targets() const {
    std::vector<RenderTarget*> result;
    for (const auto& target : impl_->targets) result.push_back(target.get());
    return result;
}

void Renderer::addLayout(const LayoutDesc& layout, RenderTarget& into,
                         const std::function<void(RenderView&, const ViewDesc&)>& setUp) {
    const std::vector<std::shared_ptr<Target>> before = impl_->targets;
    const std::size_t viewsBefore = into.viewCount();
    Diagnostics diagnostics;
    Error::Cause cause = Error::Cause::InvalidFile;
    const auto addViews = [&](RenderTarget& target, const std::vector<ViewDesc>& views) {
        for (const ViewDesc& desc : views) {
            try {
                target.addView(desc, [&](RenderView& view) {
                    if (setUp) setUp(view, desc);
                });
            } catch (const Error& error) {
                if (diagnostics.empty()) cause = error.cause();
                append(diagnostics, error.diagnostics());
            }
        }
    };
    try {
        std::vector<RenderTarget*> added;
        added.reserve(layout.targets.size());
        for (const TextureTargetDesc& desc : layout.targets) added.push_back(&addTarget(desc));
        for (std::size_t at = 0; at < added.size(); ++at) addViews(*added[at], layout.targets[at].views);
        addViews(into, layout.views);
        throwErrors(diagnostics, cause);
    } catch (...) {
        while (into.viewCount() > viewsBefore) into.removeView(into.view(into.viewCount() - 1));
        impl_->targets = before;
        throw;
    }
}

void Renderer::setTexture(std::string_view name, const Texture& texture) {
    if (texture.id == 0) return void(impl_->hostTextures.erase(std::string(name)));
    if (texture.size.empty() || texture.layers < 1 || texture.levels < 1 || texture.samples < 1)
        throw Error(Error::Cause::BadRequest, "the host texture " + quote(name) + " needs a size");
    const auto found = impl_->hostTextures.find(name);
    Texture& held = found != impl_->hostTextures.end() ? found->second : impl_->hostTextures[std::string(name)];
    held = impl_->device.asAllocated(texture);
    held.space = sampledSpace(texture.format, texture.space);
}

void Renderer::setBuffer(std::string_view name, const Buffer& buffer) {
    if (buffer.id == 0) return void(impl_->hostBuffers.erase(std::string(name)));
    if (buffer.bytes == 0) throw Error(Error::Cause::BadRequest, "the host buffer " + quote(name) + " needs a size");
    const auto found = impl_->hostBuffers.find(name);
    (found != impl_->hostBuffers.end() ? found->second : impl_->hostBuffers[std::string(name)]) = buffer;
}

void Renderer::renderFrame(const Frame& frame) { impl_->renderFrame(&frame, nullptr); }

void Renderer::beforeFrame(std::function<void()> listener) { impl_->beforeFrame = render::share(std::move(listener)); }

void Renderer::afterFrame(std::function<void()> listener) { impl_->afterFrame = render::share(std::move(listener)); }

void Renderer::addFile(const std::string& path, std::string bytes) { impl_->library->addFile(path, std::move(bytes)); }

void Renderer::addPack(std::string bytes, const std::string& path) { impl_->library->addPack(std::move(bytes), path); }

void Renderer::define(const std::string& name, const CompositorDesc& compositor) {
    impl_->library->define(name, compositor);
}

std::shared_ptr<const CompositorDesc> Renderer::loadCompositor(const Text& nameOrPath) {
    impl_->refreshLibrary();
    const std::shared_ptr<const model::Definition> definition = impl_->library->compositor(nameOrPath);
    return {definition, &definition->desc};
}

HostNeeds Renderer::needsOf(const Text& nameOrPath) {
    impl_->refreshLibrary();
    return model::needsOf(*impl_->library->compositor(nameOrPath));
}

std::optional<LayoutDesc> Renderer::loadLayout(const std::string& nameOrPath) {
    Diagnostics diagnostics;
    std::optional<LayoutDesc> layout = impl_->library->layout(nameOrPath, diagnostics);
    if (hasErrors(diagnostics)) throwErrors(check(nameOrPath));
    return layout;
}

Diagnostics Renderer::check(const std::string& nameOrPath) { return render::check(*impl_, nameOrPath); }

ReloadResult Renderer::reload() {
    const std::uint64_t generation = impl_->refreshLibrary();
    ReloadResult result{std::exchange(impl_->reloaded, generation) != generation};
    if (!result.changed) return result;
    for (const auto& target : impl_->targets)
        for (const auto& view : target->views()) view->reload(result.diagnostics);
    for (const auto& view : impl_->screen->views()) view->reload(result.diagnostics);
    tidy(result.diagnostics);
    return result;
}

PlanReport Renderer::plan(double timeSeconds) {
    PlanReport report{.allOptimizations = plan::allOptimizations()};
    plan::Memory memory;
    plan::DrawnGlobals drawn;
    std::set<const Target*> done;
    for (const Target* target : impl_->inDrawingOrder(timeSeconds)) {
        target->report(timeSeconds, report, memory, drawn);
        // One that is not drawn before those that sample it shows them an earlier frame. When the host
        // renders one itself is not known here.
        for (const Target* sampled : target->sampled(timeSeconds))
            report.remembers |= sampled->automatic() && !done.contains(sampled);
        done.insert(target);
    }
    report.bytes = memory.bytes();
    return report;
}

std::string Renderer::tracePlans(double timeSeconds) {
    std::string text;
    for (const Target* target : impl_->inDrawingOrder(timeSeconds))
        for (const auto& view : target->views())
            if (!view->area().size().empty()) text += view->trace(timeSeconds);
    return text;
}

std::string Renderer::generatedGlsl(double timeSeconds) {
    std::string text;
    for (const Target* target : impl_->inDrawingOrder(timeSeconds))
        for (const auto& view : target->views())
            if (!view->area().size().empty())
                text += plan::printGlsl(view->planned(timeSeconds)->plan, impl_->device.dialect,
                                        impl_->library->translator());
    return text;
}

Stats Renderer::stats() const {
    Stats stats = impl_->stats;
    stats.shadersParsed = impl_->library->shadersParsed();
    if (const auto& gpu = impl_->gpuOrNull) {
        gpu->pool.addTo(stats);
        gpu->programs.addTo(stats);
        stats.objectsCreated = gpu->gl.objectsCreated;
    }
    return stats;
}

OwnedTexture Renderer::upload(const Image& image) {
    // It holds the functions that will delete it, so it may outlive the renderer.
    struct Owner {
        std::shared_ptr<render::Gpu> gpu;
        std::pair<gl::Object, Texture> texture;
    };
    const render::GlScope scope(*impl_);
    const auto owner = std::make_shared<Owner>(
        Owner{impl_->gpuOrNull, impl_->gpu().upload(image, image.format, 1, "uploaded picture")});
    return {owner, &owner->texture.second};
}

Image Renderer::read(const Texture& texture) {
    const render::GlScope scope(*impl_);
    return impl_->gpu().read(impl_->device.asAllocated(texture));
}

} // namespace lacquer
