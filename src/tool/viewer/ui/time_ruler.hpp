#pragma once

// The parts of a timeline that know nothing of what is animated.

#include "viewer/clock.hpp"
#include "viewer/ui/widgets.hpp"

namespace lacquer::viewer {

/// The times that lie between the left and right of a timeline.
struct TimeAxis {
    double first = -0.2;
    double last = 5;

    [[nodiscard]] float xOf(double seconds, const Box& box) const;
    [[nodiscard]] double secondsAt(float x, const Box& box) const;
    /// Shows these times, with a margin.
    void fit(double from, double to);
    void slide(double seconds);
    /// For the last widget: the wheel zooms about the pointer, and Shift+wheel or the middle button slides.
    void navigate();
    /// The round times at which to draw lines.
    [[nodiscard]] std::vector<double> ticks(const Box& box) const;
};

/// 1, 2 or 5 times a power of ten: the least that is at least `step`.
[[nodiscard]] double roundStep(double step);

/// A ruler on which the left button moves the time, and the right button marks or clears the loop range.
class TimeRuler {
public:
    void draw(Gui& gui, Clock& clock, TimeAxis& axis, const Box& box);

private:
    std::optional<double> loopAnchor_; ///< The end of the range that stays, while the other is dragged.
};

/// The line of the present time, and a shade over what lies outside the loop range.
void drawPlayhead(const Clock& clock, const TimeAxis& axis, const Box& box);

} // namespace lacquer::viewer
