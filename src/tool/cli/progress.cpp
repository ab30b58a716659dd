#include "cli/progress.hpp"

#include "cli/platform.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lacquer::cli {

Progress::Progress(std::optional<std::int64_t> total) : total_(total), visible_(isTerminal(stderr) && total != 1) {}

Progress::~Progress() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
}

void Progress::advance() {
    ++done_;
    const Clock::time_point now = Clock::now();
    if (!visible_ || (done_ > 1 && now - shown_ < std::chrono::milliseconds(100))) return;
    shown_ = now;
    const double rate = static_cast<double>(done_) / std::chrono::duration<double>(now - start_).count();
    std::string line = fmt::format("frame {}, {:.1f} a second", done_, rate);
    if (total_) {
        const auto left = std::llround(static_cast<double>(*total_ - done_) / rate);
        line =
            fmt::format("frame {} of {}, {:.1f} a second, {}:{:02} left", done_, *total_, rate, left / 60, left % 60);
    }
    width_ = std::max(width_, line.size());
    std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), line.c_str());
}

} // namespace lacquer::cli
