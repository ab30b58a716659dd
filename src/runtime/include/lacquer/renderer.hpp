#pragma once

#include <lacquer/files.hpp>
#include <lacquer/image.hpp>
#include <lacquer/report.hpp>
#include <lacquer/view.hpp>

#include <memory>

namespace lacquer {

/// Gives the address of a GL function by name. Made from glfwGetProcAddress, SDL_GL_GetProcAddress and the like.
struct Loader {
    using Address = void (*)();
    std::function<Address(const char*)> load;

    Loader() = default;
    template <class Function>
        requires std::is_invocable_v<Function, const char*>
    Loader(Function function)
        : load([given = std::move(function)](const char* name) { return reinterpret_cast<Address>(given(name)); }) {}
};

enum class ComputePolicy : std::uint8_t { ByDevice, Never, WherePossible };

/// When a chain gets programs of its own for its size and for the params that stay put. They are often twice as fast.
enum class Specialize : std::uint8_t {
    /// Once it has run for a while. They are made in the background, and no frame waits for them.
    WhenSteady,
    /// Before its first frame, which waits; as does the first frame after a resize, or after a param first changes. The
    /// same calls then always give the same bytes.
    AtOnce,
    /// The same, and even tiny passes are split, which does not pay. For tests.
    Everything,
    Never,
};

/// May be changed between frames.
struct RenderSettings {
    bool optimize = true;
    ComputePolicy compute = ComputePolicy::ByDevice; ///< Whether quad passes are dispatched as compute shaders.
    bool restoreState = true;                        ///< Off: GL state is unspecified after any call.
    bool timing = false;                             ///< Times each pass, with queries that never stall.
    std::size_t memoryLimit = std::size_t{4} << 30;  ///< Bytes of pooled textures.
    /// Checks each plan after every stage of its making, as debug builds always do. A fault, which is the library's
    /// own, throws std::logic_error.
    bool verify = false;
    Specialize specialize = Specialize::WhenSteady; ///< If `optimize` is on.
};

struct RendererDesc {
    RenderSettings settings{};
    std::shared_ptr<FileSystem> files{}; ///< By default the disk.
    std::string cacheFolder{};           ///< Where checked files and programs are kept between runs. Empty: nowhere.
};

struct ReloadResult {
    bool changed = false;      ///< A file that is in use had changed.
    Diagnostics diagnostics{}; ///< If it did. Whatever has errors goes on running as it was.
};

/// A texture made from an image. It must not outlive its renderer's context.
using OwnedTexture = std::shared_ptr<const Texture>;

/// Everything that Lacquer keeps for one GL context. Call it on one thread, with that context current.
/// Bad input throws Error; nothing is printed.
class Renderer {
public:
    /// Needs OpenGL 3.3 core, or OpenGL ES 3.0 with EXT_color_buffer_float. With an empty loader there is no GL:
    /// the renderer loads, checks and plans for plain 3.3, and throws if asked to draw.
    explicit Renderer(const Loader& loader, const RendererDesc& desc = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();
    /// Call this if the context goes first: the destructor then makes no GL call.
    void abandonContext();

    [[nodiscard]] RenderSettings& settings();
    /// The GL renderer and version strings.
    [[nodiscard]] const std::string& deviceName() const;

    /// Framebuffer 0 in sRGB, until `setScreen`.
    [[nodiscard]] RenderTarget& screen();
    void setScreen(const FramebufferDesc& desc);
    /// A texture target, without the views in `desc`. If it has a name, views and effects can sample it.
    RenderTarget& addTarget(const TextureTargetDesc& desc);
    /// Whatever samples it reads transparent black from then on.
    void removeTarget(const RenderTarget& target);
    [[nodiscard]] std::vector<RenderTarget*> targets() const;
    /// Adds the layout's texture targets, and its views to `into`: all of it, or on an error none. `setUp` runs for
    /// each view before its chain is loaded, with the description that the file gave.
    void addLayout(const LayoutDesc& layout, RenderTarget& into,
                   const std::function<void(RenderView&, const ViewDesc&)>& setUp);
    /// Names a host texture, for images and for views' `inputs`. Id 0 withdraws it.
    void setTexture(std::string_view name, const Texture& texture);
    /// Names a host buffer, for the compositors that declare one of that name with no size. Id 0 withdraws it.
    void setBuffer(std::string_view name, const Buffer& buffer);

    /// Draws the texture targets in the order of what they sample, then the screen. If a view fails, the others are
    /// still drawn and the first Error is thrown at the end. What a callback throws passes straight through.
    void renderFrame(const Frame& frame);
    void beforeFrame(std::function<void()> listener);
    void afterFrame(std::function<void()> listener);

    /// A file in memory, which hides any other of that path. Adding it again counts as saving it.
    void addFile(const std::string& path, std::string bytes);
    /// The bytes of a pack. What it holds is found from then on by the name that it was packed under, and hides any
    /// file of that name. Throws Error, naming `path`, if it is damaged or from another release.
    void addPack(std::string bytes, const std::string& path = "pack");
    /// A compositor built in C++, which chains and `use` steps then find by name. Throws Error.
    void define(const std::string& name, const CompositorDesc& compositor);
    /// The checked compositor. Throws Error.
    [[nodiscard]] std::shared_ptr<const CompositorDesc> loadCompositor(const Text& nameOrPath);
    /// The callbacks, cameras and buffers that it names, in any technique. Throws Error.
    [[nodiscard]] HostNeeds needsOf(const Text& nameOrPath);
    /// Nothing if the file is a compositor instead. Throws Error.
    [[nodiscard]] std::optional<LayoutDesc> loadLayout(const std::string& nameOrPath);
    /// Every error and warning in a compositor, shader or layout, and in all that it names. Needs no GL.
    [[nodiscard]] Diagnostics check(const std::string& nameOrPath);
    /// Takes up changes to the files that chains use, keeping params and history. Cheap enough for every frame.
    ReloadResult reload();

    /// What a frame would run at the targets' present sizes. It compiles no program.
    [[nodiscard]] PlanReport plan(double timeSeconds = 0);
    /// For people who work on the planner: each view's graph as text, after each stage that changed it.
    [[nodiscard]] std::string tracePlans(double timeSeconds = 0);
    /// The GLSL that the driver gets for each pass of each view. Throws Error.
    [[nodiscard]] std::string generatedGlsl(double timeSeconds = 0);
    [[nodiscard]] Stats stats() const;

    [[nodiscard]] OwnedTexture upload(const Image& image);
    /// A 2D texture's pixels, as Rgba8, Rgba16 or Rgba32F, whichever holds them. Depth arrives in red.
    [[nodiscard]] Image read(const Texture& texture);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

/// The names of the built-in compositors and layouts, sorted.
[[nodiscard]] std::vector<std::string> builtinNames();
[[nodiscard]] std::string_view version();

} // namespace lacquer
