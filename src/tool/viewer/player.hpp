#pragma once

#include "viewer/clock.hpp"
#include "viewer/document.hpp"
#include "viewer/inspector.hpp"

namespace lacquer::viewer {

/// How the document is drawn. None of it is saved in a layout.
struct Playback {
    Extent fixedSize{}; ///< If empty, the picture has the size of `room`.
    Extent room{1, 1};  ///< What the window has for it, in framebuffer pixels.
    bool lighting = true;
    bool showBoxes = false;
    bool optimize = true;
    bool timing = false;
    Inspection inspection{}; ///< Of the selected view.

    [[nodiscard]] Extent size() const { return fixedSize.empty() ? room : fixedSize; }
    bool operator==(const Playback&) const = default;
};

/// Draws the document into its target, only when something that the picture depends on has changed.
class Player {
public:
    Player(Document& document, Clock clock) : clock_(clock), document_(document) {}

    Playback playback;

    [[nodiscard]] Clock& clock() { return clock_; }
    [[nodiscard]] Inspector& inspector() { return inspector_; }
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
    /// Whether every frame from 0 to this one was drawn once, with no edit between, as `render` would draw them.
    [[nodiscard]] bool unbroken() const { return unbroken_; }

private:
    struct State {
        Playback playback{};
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
    State drawn_;
    int repeats_ = 0; ///< Draws still owed to a paused frame, for its timings to arrive.
    bool unbroken_ = false;
    double thumbnailSeconds_ = 0;
    std::uint64_t framesDrawn_ = 0;
    Diagnostics problems_;
};

} // namespace lacquer::viewer
