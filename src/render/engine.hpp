#pragma once

#include "gl/pool.hpp"
#include "gl/programs.hpp"
#include "plan/plan.hpp"

namespace lacquer::render {

class Target;

/// A texture that outlives frames: a history target, or a result that is kept.
struct Held {
    plan::TextureDesc desc;
    gl::Pool::Lease front;
    gl::Pool::Lease back;
    Space space = Space::Data;
    bool valid = false; ///< It holds what a frame wrote.
    bool history = false;
};

struct LatchState {
    bool done = false;
    std::uint64_t stamp = 0;
};

/// The GL objects of one context.
class Gpu {
public:
    Gpu(const Loader& loader, DiskCache cache)
        : gl(loader), state(gl), pool(gl, state), programs(gl, state, std::move(cache)) {}

    gl::Api gl;
    gl::State state;
    gl::Pool pool;
    gl::Programs programs;

    /// Of a picture that a plan reads; uploaded the first time, and freed with the picture.
    [[nodiscard]] Texture textureFor(const std::shared_ptr<const plan::Picture>& picture, std::string_view label);
    [[nodiscard]] std::pair<gl::Object, Texture> upload(const Image& given, Format wanted, int levels,
                                                        std::string_view label);
    [[nodiscard]] Image read(const Texture& texture);

    /// Sets all of a 2D texture to transparent black, or to the far plane.
    void blank(const Texture& texture, bool reversedDepth = false);
    /// Clears attachment `index` of the bound framebuffer, within the scissor of `area`. For depth, `value` is the
    /// depth and the stencil, each below 0 to leave it.
    void clear(gl::DrawState area, int index, Format format, const std::array<double, 4>& value);
    /// From a 2D texture into the bound framebuffer, whose attachment has its size and format.
    void blit(const Texture& from, bool hosts, const std::function<void()>& bindDestination);
    /// Makes what dispatches wrote visible, if any have run since the last time.
    void finishDispatches();
    void endFrame(bool trimNow);

    bool dispatched = false;

private:
    struct Uploaded {
        std::weak_ptr<const plan::Picture> picture;
        std::pair<gl::Object, Texture> texture;
    };
    std::map<const plan::Picture*, Uploaded> pictures_;
};

/// What all the targets and views of one Renderer share.
class Engine {
public:
    Engine(const Loader& loader, const RendererDesc& desc);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    RenderSettings settings;
    plan::Library library;
    std::shared_ptr<Gpu> gpuOrNull;
    plan::Device device;
    std::string deviceName = "plain OpenGL 3.3, with no context";

    std::map<std::string, Texture, std::less<>> hostTextures;
    std::map<std::string, std::weak_ptr<Held>> globalStores;
    std::map<std::string, std::weak_ptr<LatchState>> globalLatches;
    std::shared_ptr<Target> screen;
    std::vector<std::shared_ptr<Target>> targets;
    std::function<void()> beforeFrame;
    std::function<void()> afterFrame;

    Frame frame{.deltaSeconds = 0, .index = -1}; ///< The one being drawn, or the last. Its optionals are set.
    std::uint64_t serial = 0;                    ///< Counts frames, whatever numbers the host gives them.
    bool trimNow = false;                        ///< Sizes have changed, so what this frame leaves idle is dead.
    std::size_t viewCount = 0;
    std::uint64_t nextUseId = 0;
    Stats stats;

    /// Throws Error if there is no GL.
    [[nodiscard]] Gpu& gpu() const;
    [[nodiscard]] Target* findTarget(std::string_view name) const;
    [[nodiscard]] bool isTextureName(std::string_view name) const {
        return hostTextures.contains(name) || findTarget(name);
    }
    /// A host texture, or a texture target, whose id may still be 0.
    [[nodiscard]] std::optional<Texture> namedTexture(std::string_view name) const;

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
