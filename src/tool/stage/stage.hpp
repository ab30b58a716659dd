#pragma once

#include "media/video.hpp"
#include "scene/scene.hpp"
#include "stage/options.hpp"
#include "stage/stand_ins.hpp"

namespace lacquer::stage {

enum class Device : std::uint8_t { Gl, None };

/// Changes when any of these files does.
[[nodiscard]] std::uint64_t stampOfFiles(std::span<const std::string> paths);

/// Views on a renderer, each with a scene or a picture to show. It removes its views and targets when it goes, so
/// it must go before the renderer, with the context current. Every call that can fail throws Error.
///
///     Stage stage(renderer, options);
///     RenderTarget& target = stage.buildOffscreen();
///     stage.renderFrame({.timeSeconds = time});
///     saveImage(renderer.read(target.texture()), path);
class Stage {
public:
    /// Reads the files, and gives the renderer its settings. Make the renderer with `stage::rendererDesc()`.
    /// `picture` stands in for `options.input`. `Device::None` is for a renderer that has no GL and only plans.
    Stage(Renderer& renderer, Options options, Device device = Device::Gl, const Image* picture = nullptr);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    [[nodiscard]] Renderer& renderer() const { return renderer_; }
    [[nodiscard]] const Options& options() const { return options_; }
    /// As the options gave it, less the params that they set.
    [[nodiscard]] const LayoutDesc& layout() const { return layout_; }
    /// From importing other programs' effects.
    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
    /// What has been given a stand-in so far.
    [[nodiscard]] const Diagnostics& standInWarnings() const { return standIns_.warnings(); }
    /// The picture that gives the frame its size: the input, unless no view shows it; or else one that fills the first
    /// view and the frame, or that all the views share. Null if there is none.
    [[nodiscard]] const Texture* mainPicture() const;
    /// The main picture's, else 1280 by 720.
    [[nodiscard]] Extent naturalSize() const;
    /// What keeps the main picture's precision in a file of that space: Rgba8 or Rgba16 for sRGB, else Rgba32F.
    [[nodiscard]] Format naturalFormat(Space space) const;

    /// Adds the views to `into`, and sets the options' params.
    void build(RenderTarget& into);
    /// The same, on a new texture target. By default it has the input's natural size and format. OpenGL ES has
    /// no Rgba16, so there it is Rgba32F.
    RenderTarget& buildOffscreen(Extent size = {}, Space space = Space::Srgb, std::optional<Format> format = {});
    /// As `buildOffscreen`, but a layout's own picture can give the size and format too. Call it again after
    /// `setInput`: a new size resizes the target, and a new format builds the target and its views afresh.
    RenderTarget& fitOffscreen(Extent size = {}, Space space = Space::Srgb, std::optional<Format> format = {});
    /// Puts this layout in place of all the stage's views. On an error, they are put back as they stood.
    void replace(const LayoutDesc& layout, RenderTarget& into);
    /// The views and texture targets as they now stand, for `layoutToJson`. Every view names its scene; one
    /// that is following an animated camera has none of its own.
    [[nodiscard]] LayoutDesc describe() const;

    RenderView& addView(RenderTarget& into, const ViewDesc& desc);
    /// For any view that the stage added.
    void removeView(RenderView& view);
    [[nodiscard]] std::vector<RenderView*> views() const;

    /// Gives the view another scene: a name, a glTF file or a picture; if empty, the options'. Its camera is left
    /// alone. On an error it keeps the old one.
    void show(RenderView& view, const Text& scene);
    /// Null for a picture. Views that name the same scene share it.
    [[nodiscard]] scene::Scene* sceneOf(const RenderView& view) const;
    /// The next frame of a sequence, for the views that show the input picture.
    void setInput(const Image& picture);
    /// `Renderer::renderFrame`, after moving videos, and the cameras that scenes animate, to the frame's time. A view
    /// follows its scene's camera until it is given another.
    void renderFrame(const Frame& frame);
    /// `Renderer::reload`, and the same for the pictures and glTF files that views show.
    ReloadResult reload();

private:
    /// A scene, a picture or a video.
    struct Source {
        std::string name;
        std::uint64_t stamp = 0;
        std::shared_ptr<scene::Scene> scene{};
        OwnedTexture picture{}; ///< Of a video, the frame that was shown last.
        std::shared_ptr<media::VideoPlayer> video{};
        std::shared_ptr<const Image> depthMap{};
    };
    struct Shown {
        RenderView* view;
        std::shared_ptr<Source> source;
        std::optional<Camera> followed{}; ///< The scene's, when the view last took it.
        OwnedTexture depth{};             ///< The source's depth map, as `depthCamera` sees it.
        Camera depthCamera{};
    };

    /// The nearest that the device can draw into.
    [[nodiscard]] Format drawable(Format format) const;
    [[nodiscard]] Source open(const std::string& name) const;
    [[nodiscard]] OwnedTexture upload(const Image& picture) const;
    [[nodiscard]] std::shared_ptr<Source> sourceFor(const Text& scene);
    /// The options' depth map, or else the one beside that picture. Empty if there is neither.
    [[nodiscard]] std::string depthMapFor(const std::string& picture) const;
    [[nodiscard]] std::shared_ptr<const Image> loadDepthMap(const std::string& picture) const;
    /// Changes when a source's files do.
    [[nodiscard]] std::uint64_t stampOf(const std::string& name) const;
    /// Gives the source's views another picture.
    void showPicture(Source& source, const Image& picture);
    void attach(Shown& shown);
    void detach(Shown& shown);
    /// Puts `next` in its place, in every view that shows it.
    void change(Source& source, Source next);
    /// Gives a bare view its scene, camera and chain.
    void furnish(RenderView& view, const ViewDesc& desc);
    void add(const LayoutDesc& layout, RenderTarget& into);
    /// Removes the views and texture targets that were added after these many.
    void keepFirst(std::size_t viewCount, std::size_t targetCount);

    Renderer& renderer_;
    Options options_;
    Device device_;
    Diagnostics warnings_;
    StandIns standIns_{renderer_, device_ == Device::Gl};
    LayoutDesc layout_;
    std::shared_ptr<Source> default_;
    std::vector<Shown> shown_;
    std::vector<std::pair<RenderTarget*, TextureTargetDesc>> targets_; ///< The layout's.
    RenderTarget* offscreen_ = nullptr;
};

/// Call it between two stages, or the second would find what the first left in global targets. They last until a frame
/// is drawn without them.
inline void forgetGlobalTargets(Renderer& renderer) { renderer.renderFrame({}); }

} // namespace lacquer::stage
