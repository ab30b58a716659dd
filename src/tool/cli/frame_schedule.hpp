#pragma once

#include "stage/options.hpp"

// Which frames `render` draws, and which of those it writes.

#include <lacquer/renderer.hpp>

#include <limits>

namespace lacquer::cli {

/// As a last frame: for as long as the input lasts. As a count: all.
inline constexpr int endless = std::numeric_limits<int>::max();

/// Frames `first` to `last`, both included.
struct FrameRange {
    int first = 0;
    int last = 0;
};

struct Schedule {
    FrameRange drawn{};
    int firstWritten = 0;
};

/// Reads FIRST-LAST, or one number. Throws Error.
[[nodiscard]] FrameRange parseRange(const std::string& text);

/// How many earlier frames can show in one, as the plan tells: 1 or `endless`. The renderer must have no views yet.
/// `picture` stands in for the options' input, if it is given.
[[nodiscard]] int framesRemembered(Renderer& renderer, const stage::Options& options, Extent size, const Image* picture,
                                   double firstTime);

/// Writes what `wanted` has of `all`, after drawing up to `preroll` earlier frames. Throws Error if that is nothing.
[[nodiscard]] Schedule scheduleRange(FrameRange all, FrameRange wanted, int preroll);

} // namespace lacquer::cli
