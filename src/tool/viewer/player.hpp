#pragma once

#include "viewer/clock.hpp"
#include "viewer/document.hpp"
#include "viewer/inspector.hpp"

namespace lacquer::viewer {

/// Where the frame's size comes from.
enum class Sizing : std::uint8_t {
    PictureOrWindow, ///< The picture on show; and for a scene, the window.
    AsRendered,      ///< The same, but a scene has the size that `render` gives it.
    Window,
    Fixed,
};

/// Draws the picture in place of the document's own views.
class StandIn {
public:
    virtual ~StandIn() = default;
    /// Gives the frame, in sRGB. Throws Error.
    virtual Texture draw(const Frame& frame, Extent size) = 0;
};

/// How the document is drawn. None of it is saved in a layout.
struct Playback {
    Sizing sizing = Sizing::PictureOrWindow;
    Extent fixedSize{};
    Extent room{1, 1}; ///< What the window has for the frame, in framebuffer pixels.
    bool lighting = true;
    bool textures = true;
    bool showBoxes = false;
    std::shared_ptr<const scene::BakedLight> baked{};
    scene::Effects effects{}; ///< As they are being edited.
    bool optimize = true;
    bool timing = false;
    std::shared_ptr<StandIn> standIn{};
    std::optional<glm::vec2> pointer{}; ///< While a drag in the picture is for the effects.
    Inspection inspection{};            ///< Of the selected view.

    bool operator==(const Playback&) const = default;
};

/// Draws the document into its target, only when something that the picture depends on has changed.
class Player {
public:
    Player(Document& document, Clock clock) : clock_(clock), document_(document) {}

    Playback playback;

    [[nodiscard]] Clock& clock() { return clock_; }
    [[nodiscard]] Inspector& inspector() { return inspector_; }
    /// Of the frame.
    [[nodiscard]] Extent size() const;
    /// The last frame, as it was drawn.
    [[nodiscard]] Texture frame() const { return standInFrame_.value_or(document_.target().texture()); }
    /// The last frame in sRGB, for the window.
    [[nodiscard]] Texture picture() const;
    /// Gives the scenes of the stage's views the playback's switches.
    void applySwitches(const stage::Stage& stage) const;
    /// Lets wall time pass, unless the clock's frame is still to be drawn: so a seek always starts on frame 0.
    void pass(double seconds);
    /// Pauses, and draws the next frame.
    void step();
    void stepBack();

    /// True if it drew. An Error becomes `problems`.
    bool draw();
    [[nodiscard]] bool stale() const { return state() != drawn_ || repeats_ > 0; }
    [[nodiscard]] const Diagnostics& problems() const { return problems_; }
    [[nodiscard]] std::uint64_t framesDrawn() const { return framesDrawn_; }
    /// Whether every frame from 0 to this one was drawn once, with no edit between and no pointer, as `render` would
    /// draw them.
    [[nodiscard]] bool unbroken() const { return unbroken_; }

private:
    struct State {
        Playback playback{};
        Extent size{};
        std::uint64_t revision = 0;
        std::size_t inspectedView = 0;
        double start = 0;
        int index = -1;
        bool thumbnailsCurrent = false;
        bool operator==(const State&) const = default;
        /// Whether this is the next frame of the same picture.
        [[nodiscard]] bool follows(const State& last) const;
    };

    [[nodiscard]] State state() const;
    void render();

    Clock clock_;
    Document& document_;
    Inspector inspector_;
    std::optional<Painter> painter_;
    Surface encoded_{Format::Rgba8};      ///< The last frame, if it was drawn in linear light.
    std::optional<Texture> standInFrame_; ///< `drawn_` keeps its owner alive.
    State drawn_;
    int repeats_ = 0; ///< Draws still owed to a paused frame, for its timings to arrive.
    bool unbroken_ = false;
    bool pointed_ = false; ///< The effects have been given a pointer, whose last place they still see.
    double thumbnailSeconds_ = 0;
    std::uint64_t framesDrawn_ = 0;
    Diagnostics problems_;
};

} // namespace lacquer::viewer
