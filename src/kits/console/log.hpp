#pragma once

#include "console/wire.hpp"

#include <lacquer/console.hpp>

#include <algorithm>
#include <deque>
#include <mutex>

namespace lacquer::console {

/// The latest lines, numbered from the program's start. A reader holds only a number, so a slow one costs nothing.
class Log {
public:
    void add(std::string_view text) {
        const std::scoped_lock lock(mutex_);
        do {
            const std::string_view line = text.substr(0, text.find('\n'));
            lines_.push_back(shortened(line, limits::logLineBytes));
            if (lines_.size() > limits::logLines) {
                lines_.pop_front();
                ++first_;
            }
            text.remove_prefix(std::min(line.size() + 1, text.size()));
        } while (!text.empty());
    }

    struct Piece {
        std::uint64_t missed = 0; ///< Lines before these that are no longer kept.
        Words lines{};
    };

    /// Up to `count` lines from the one numbered `next`, which moves past them.
    [[nodiscard]] Piece read(std::uint64_t& next, std::size_t count) const {
        const std::scoped_lock lock(mutex_);
        Piece piece{.missed = first_ - std::min(next, first_)};
        for (next += piece.missed; next - first_ < lines_.size() && piece.lines.size() < count; ++next)
            piece.lines.push_back(lines_[static_cast<std::size_t>(next - first_)]);
        return piece;
    }

    /// Moves `next` up to the oldest line kept, and returns how far.
    std::uint64_t catchUp(std::uint64_t& next) const { return read(next, 0).missed; }

private:
    mutable std::mutex mutex_;
    std::deque<std::string> lines_;
    std::uint64_t first_ = 0;
};

} // namespace lacquer::console
