#pragma once

#include <lacquer/chain.hpp>

namespace lacquer {

class RenderView;

struct Frame {
    Extent size{}; ///< Of the screen, in framebuffer pixels. If it is empty, the screen is not drawn.
    double timeSeconds = 0;
    std::optional<double> deltaSeconds{}; ///< By default the time since the last frame.
    std::optional<int> index{};           ///< By default one more than the last frame's, from 0.
    glm::vec4 date{2000, 1, 1, 0};        ///< Year, month, day, and seconds since midnight.
    /// Where the pointer is while its button is held, in fractions of the render target from the bottom left.
    std::optional<glm::vec2> pointer{};
};

struct NamedTexture {
    std::string_view name{};
    Texture texture{};
    Extent used{}; ///< The picture's size. Under a dynamic scale it fills only the texture's bottom left corner.
};

/// What a callback is handed. Its framebuffer, viewport, scissor, depth, stencil and blend state are set; culling
/// is off. It may change any GL state.
struct DrawContext {
    RenderView& view;
    const CameraState& camera; ///< The view's, the step's named one, or the cube face's.
    const DrawArguments& args;
    std::string_view step;
    unsigned framebuffer = 0;
    Rect viewport{};
    double timeSeconds = 0;
    double deltaSeconds = 0;
    int frame = 0;
    int index = 0; ///< Which time round the step's `repeat`.
    int layer = 0; ///< Of an array, or the face of a cube in GL's order.
    std::span<const NamedTexture> inputs{};
    std::span<const NamedValue> uniforms{};

    /// One of the step's or the view's `inputs`. Id 0 if there is none of that name.
    [[nodiscard]] Texture input(std::string_view name) const;
    /// One of the step's `uniforms` or free `args`. Empty if there is none of that name.
    [[nodiscard]] const Value& value(std::string_view name) const;
};

using DrawCallback = std::function<void(const DrawContext&)>;

/// Promises about a callback, which save work.
struct CallbackTraits {
    bool covers = false; ///< Given no `args`, it replaces every pixel, so nothing need be cleared or drawn beneath.
    bool depth = true;   ///< It uses a depth buffer.
};

/// A scene that the host has already drawn. Each is 2D; those with id 0 are absent.
struct SceneTextures {
    Texture color{}; ///< In the view's `sceneSpace`. It is stretched to the view.
    Texture depth{};
    Texture normals{};
    Texture velocity{};
    Texture ids{};      ///< A whole number for each object, in red. The format is a float one, such as R32F.
    Texture emission{}; ///< The part of `color` that surfaces give off themselves, as linear light.
};

/// One target, just after one step wrote it. The texture is valid only during the call.
struct StepResult {
    std::string_view step; ///< "use.step", with "#index" in a repeat; "scene" for the view's scene.
    std::string_view target;
    Location where;
    Texture texture; ///< 2D, with one sample.
};

/// A camera, a viewport and a chain. It lives until its render target removes it.
class RenderView {
public:
    /// Name, viewport, active flag, scale and the rest, to read and change between frames. Its `camera` is always
    /// set, and its `chain` is always empty: see `chain()`.
    [[nodiscard]] virtual ViewDesc& settings() = 0;
    [[nodiscard]] Camera& camera() { return *settings().camera; }
    [[nodiscard]] Viewport& viewport() { return settings().viewport; }
    [[nodiscard]] bool active() { return settings().active; }
    void setActive(bool active) { settings().active = active; }
    [[nodiscard]] virtual Chain& chain() = 0;
    /// The view and its chain as they now stand.
    [[nodiscard]] virtual ViewDesc describe() const = 0;

    /// "scene" draws the view's scene; "scene.normals", "scene.velocity", "scene.ids" and "scene.emission" draw those
    /// buffers, and are called only when an effect reads them. Steps may name any other. An empty function removes the
    /// callback.
    virtual void onDraw(std::string_view name, DrawCallback callback, CallbackTraits traits = {}) = 0;
    /// Takes these in place of the "scene" callbacks. They must outlive the frames that use them.
    virtual void setScene(const SceneTextures& scene) = 0;
    /// The ball around what the view shows, in world space, to which effects fit their defaults. Radius 0 is unknown.
    virtual void setSceneBounds(const glm::vec3& center, float radius) = 0;
    /// For a program with a loop of its own: `setScene`, then a frame of this view's render target.
    virtual void apply(const SceneTextures& scene, const Frame& frame) = 0;

    /// Whether its last frame used the `pointer` uniform, so that a drag is meant for its effects.
    [[nodiscard]] virtual bool readsPointer() const = 0;

    /// A camera cut: clears every history target, and the last frame's matrices.
    virtual void resetHistory() = 0;
    /// Plans the chain as it now stands, compiles its programs, and has the driver finish them by drawing nothing with
    /// each. To prepare a variant ahead, set its params, call this, and set them back. Throws Error.
    virtual void prepare() = 0;

    virtual void beforeView(std::function<void(RenderView&)> listener) = 0;
    virtual void afterView(std::function<void(RenderView&)> listener) = 0;
    /// While an inspector is set, the view runs unoptimised, and hands it every target after every step.
    /// History carries over both ways. The inspector may change any GL state, and may call `Renderer::read`.
    virtual void inspect(std::function<void(const StepResult&)> inspector) = 0;

protected:
    ~RenderView() = default;
};

/// In place of a framebuffer's name: whichever is bound for drawing as each frame begins, as in a Qt or GTK widget.
inline constexpr unsigned boundFramebuffer = ~0U;

/// What a screen makes of the numbers that it is given.
struct Display {
    enum class Signal : std::uint8_t {
        Standard, ///< 1 is white, and nothing is brighter.
        Hdr10,    ///< Rec. 2020 primaries on the PQ curve.
        ScRgb,    ///< Linear, with sRGB's primaries. 1 is 80 nits.
    };
    Signal signal = Signal::Standard;
    float peakNits = 1000; ///< The brightest that an HDR display shows.
    float whiteNits = 203; ///< How bright it is to show a chain's 1.
    bool operator==(const Display&) const = default;
};

/// A framebuffer that the host owns. It may be multisampled, or have an sRGB format.
struct FramebufferDesc {
    unsigned framebuffer = 0;
    Space space = Space::Srgb; ///< Of the numbers stored in it.
    bool clear = true;         ///< Off: what the host drew there stays, where no view replaces it.
    Display display{};         ///< For HDR, this says what the numbers are, and `space` does not count.
};

/// The screen or a texture, and the views that draw into it in order.
class RenderTarget {
public:
    /// `setUp` runs before the chain is loaded, so that it can give the view its callbacks. Throws Error.
    virtual RenderView& addView(const ViewDesc& desc = {}, const std::function<void(RenderView&)>& setUp = {}) = 0;
    virtual void removeView(const RenderView& view) = 0;
    [[nodiscard]] virtual std::size_t viewCount() const = 0;
    [[nodiscard]] virtual RenderView& view(std::size_t position) const = 0;

    [[nodiscard]] virtual const std::string& name() const = 0;
    [[nodiscard]] virtual Extent size() const = 0;
    /// Every frame sets the screen's size.
    virtual void resize(Extent size) = 0;
    /// Id 0 for the screen, and before a first frame.
    [[nodiscard]] virtual Texture texture() const = 0;

    /// Draws its views now. Inside a callback, the framebuffer, viewport and all other state come back afterwards.
    virtual void render() = 0;
    /// Off: frames skip it, and only `render` draws it.
    virtual void setAutomatic(bool automatic) = 0;

protected:
    ~RenderTarget() = default;
};

} // namespace lacquer
