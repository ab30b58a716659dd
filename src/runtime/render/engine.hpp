#pragma once

#include "gl/saved_state.hpp"
#include "model/packed_library.hpp"
#include "render/cells.hpp"

#include <future>
#include <utility>

namespace lacquer::render {

class Target;

/// A host's function. Whoever calls it holds a copy of this, so that it can replace itself while it runs.
template <class Function>
using Shared = std::shared_ptr<const Function>;

template <class Function>
[[nodiscard]] Shared<Function> share(Function function) {
    return function ? std::make_shared<const Function>(std::move(function)) : nullptr;
}

/// What all the targets and views of one Renderer share.
class Engine {
public:
    Engine(const Loader& loader, const RendererDesc& desc);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    RenderSettings settings;
    const std::unique_ptr<model::PackedLibrary> library;
    const DiskCache cache;
    /// The last specialised plan that was begun on another thread. There is one at a time, and only the engine's end
    /// waits for it.
    std::shared_future<plan::Plan> planning;
    std::vector<std::future<std::function<void()>>>
        unwantedWork; ///< Chains that were still being read when they were cancelled.
    plan::Analyses analyses;
    std::uint64_t analysedGeneration = 0; ///< The library's, when `analyses` was last emptied.
    std::shared_ptr<Gpu> gpuOrNull;
    model::Device device;
    std::string deviceName = "plain OpenGL 3.3, with no context";

    std::map<std::string, Texture, std::less<>> hostTextures;
    std::map<std::string, Buffer, std::less<>> hostBuffers;
    GlobalTargets globals;
    std::shared_ptr<Target> screen;
    std::vector<std::shared_ptr<Target>> targets;
    Shared<std::function<void()>> beforeFrame;
    Shared<std::function<void()>> afterFrame;

    Frame frame{.deltaSeconds = 0, .index = -1}; ///< The one being drawn, or the last. Its optionals are set.
    std::uint64_t searches = 0;                  ///< Counts walks over which target samples which.
    std::uint64_t serial = 0;                    ///< Counts frames, whatever numbers the host gives them.
    std::uint64_t runs = 0;                      ///< Counts the times that any view was drawn.
    bool trimNow = false;                        ///< Sizes have changed, so what this frame leaves idle is dead.
    std::size_t viewCount = 0;
    std::uint64_t nextUseId = 0;
    Stats stats;

    /// Throws Error if there is no GL.
    [[nodiscard]] Gpu& gpu() const;
    [[nodiscard]] bool drawing() const { return drawing_; }
    /// There is a second render target, which a callback could render.
    [[nodiscard]] bool hostMayNest() const;
    [[nodiscard]] Target* findTarget(std::string_view name) const;
    [[nodiscard]] Target* findTarget(const plan::External& external) const;
    [[nodiscard]] bool isTextureName(std::string_view name) const {
        return hostTextures.contains(name) || findTarget(name);
    }
    /// A host texture or a texture target, with id 0: all that a plan may depend on.
    [[nodiscard]] std::optional<Texture> describeTexture(std::string_view name) const;
    /// Lets the library notice edited files, and gives its generation.
    std::uint64_t refreshLibrary() {
        const std::uint64_t generation = library->refresh();
        if (std::exchange(analysedGeneration, generation) != generation) analyses = {};
        return generation;
    }
    [[nodiscard]] plan::Planner planner() { return {device, *library, analyses}; }

    /// Draws `only` and what it samples, or else every target. With no `given`, time stands still.
    void renderFrame(const Frame* given, Target* only);
    /// Keeps the first error of the frame, to throw at its end.
    void fail(const Error& error);

private:
    void drawTargets(Target* only);

    bool drawing_ = false;
    std::optional<Error> failure_;
    std::vector<std::shared_ptr<Target>> order_; // A copy, as callbacks may add and remove targets.
};

/// Brackets the library's GL calls: whatever state came in is tolerated, and restored.
class GlScope {
public:
    explicit GlScope(Engine& engine, bool alwaysRestore = false);

private:
    std::optional<gl::SavedState> saved_;
};

} // namespace lacquer::render
