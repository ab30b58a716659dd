#pragma once

#include <cmath>
#include <limits>
#include <optional>

namespace lacquer::viewer {

/// With four decimals, for a key in a file. It is never later, so that a key which is set on a frame counts on that
/// frame.
[[nodiscard]] inline double shortSeconds(double seconds) { return std::floor(seconds * 1e4 + 1e-6) / 1e4 + 0.0; }

/// The viewer's time, which moves in whole frames so that `render` can name each one: frame `i` has time
/// `start + i / fps`. Playing follows the wall clock, and skips the frames that it has no time to draw.
class Clock {
public:
    struct Loop {
        double from = 0;
        double to = 0;
    };
    /// Playing goes back to its start from any time outside it.
    std::optional<Loop> loop;

    Clock(double startSeconds, double fps) : start_(startSeconds), fps_(fps) {}

    [[nodiscard]] double start() const { return start_; }
    [[nodiscard]] double fps() const { return fps_; }
    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] double seconds() const { return start_ + index_ / fps_; }
    [[nodiscard]] bool paused() const { return paused_; }
    [[nodiscard]] double secondsToNextFrame() const { return (1 - fraction_) / fps_; }

    void setPaused(bool paused) { paused_ = paused; }
    void step() { advance(1); }
    /// That time becomes frame 0.
    void seek(double seconds) {
        start_ = seconds;
        index_ = 0;
        fraction_ = 0;
    }
    /// Lets wall time pass. A long stall, such as a compile, counts as a short one.
    void pass(double seconds) {
        if (paused_) return;
        double frames = std::fmin(seconds, 0.5) * fps_;
        if (std::abs(frames - 1) < 0.05) frames = 1; // A display at nearly this rate would otherwise judder.
        double whole = 0;
        fraction_ = std::modf(fraction_ + frames, &whole);
        advance(whole);
        if (loop && (this->seconds() >= loop->to || this->seconds() < loop->from)) seek(loop->from);
    }

private:
    void advance(double frames) {
        index_ = static_cast<int>(std::fmin(index_ + frames, std::numeric_limits<int>::max() - 1));
    }

    double start_;
    double fps_;
    double fraction_ = 0;
    int index_ = 0;
    bool paused_ = false;
};

} // namespace lacquer::viewer
