#pragma once

// What to show, as the command line or a test suite says it, and how that becomes a layout.

#include <lacquer/renderer.hpp>

namespace lacquer::stage {

/// What becomes of the picture or scene that the options name, if every view of the layout names its own.
enum class IfUnused : std::uint8_t { Drop, ReplaceOwnScenes };

struct Options {
    std::vector<std::string> compositors{}; ///< Built-ins' names, or compositors' files; or one layout.
    std::string input{};                    ///< A picture or a video, for the views that name no scene.
    std::string scene{};                    ///< Instead of `input`: a scene's name or a glTF file. Default: the demo's.
    std::string depth{};                    ///< A depth map for every picture, instead of any that lies beside it.
    std::vector<std::string> sets{};        ///< Each is NAME.PARAM=VALUE.
    std::string quality{};                  ///< If given, every view's.
    std::optional<glm::vec2> pointer{};     ///< Where it is held in every frame that has no pointer of its own.
    bool optimize = true;
    ComputePolicy compute = ComputePolicy::ByDevice;
    Specialize specialize = Specialize::AtOnce;
    IfUnused ifUnused = IfUnused::Drop;
    bool standIns = false; ///< Callbacks, cameras and buffers that only a game has get stand-ins, and are no error.
};

/// For a renderer that a stage will use: it reads from the disk.
[[nodiscard]] RendererDesc rendererDesc(const std::string& cacheFolder = {});

/// A particle effect among the compositors becomes the scene. If it stood alone, it gets a chain that suits it.
void takeParticleEffect(Options& options);

/// Throws a BadRequest Error unless the path names an ordinary file. `hint` ends the message for a missing one.
void requireFile(const std::string& path, const std::string& hint = {});
/// The same, but the name of a built-in passes too.
void requireCompositor(const std::string& nameOrPath);

/// Reads X,Y,Z, which must not all be 0. Throws a BadRequest Error that names the `option`.
[[nodiscard]] glm::vec3 parseDirection(const std::string& option, const std::string& text);

/// Its own name, or else its file's stem.
[[nodiscard]] std::string nameOf(const UseDesc& use);

/// Those of its texture targets, then its own: the order in which a renderer adds them.
[[nodiscard]] std::vector<ViewDesc*> viewsOf(LayoutDesc& layout);

/// The layout that the options name, or one view with their chain. It has their quality and the images that they
/// set, and lacks the scenes that theirs replaces. Throws Error with the faults of all the files.
[[nodiscard]] LayoutDesc loadLayout(Renderer& renderer, const Options& options, Diagnostics& warnings);

/// One NAME.PARAM=VALUE.
struct Assignment {
    std::string use;
    std::string param;
    std::string value;

    /// Throws a BadRequest Error.
    explicit Assignment(const std::string& text);
    /// The param, or the member of one, that it sets in that use. Nothing if it is for another.
    [[nodiscard]] std::optional<std::string> pathIn(const Use& candidate) const;
    /// Sets it in every use of that name. Throws a BadRequest Error if there is none, or the value does not fit.
    void apply(std::span<RenderView* const> views) const;
};

} // namespace lacquer::stage
