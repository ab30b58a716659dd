#include "cli/progress.hpp"

#include "cli/platform.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lacquer::cli {

StatusLine::StatusLine() : visible_(isTerminal(stderr)) {}

StatusLine::~StatusLine() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
}

bool StatusLine::due() const {
    return visible_ && (width_ == 0 || Clock::now() - shown_ >= std::chrono::milliseconds(100));
}

void StatusLine::show(const std::string& line) {
    shown_ = Clock::now();
    width_ = std::max(width_, line.size());
    std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), line.c_str());
}

double StatusLine::secondsTaken() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

std::string StatusLine::timeLeft(double share) const {
    const auto left = std::llround(secondsTaken() * (1 - share) / share);
    return fmt::format("{}:{:02} left", left / 60, left % 60);
}

void Progress::advance() {
    ++done_;
    if (total_ == 1 || !status_.due()) return;
    const auto done = static_cast<double>(done_);
    const double rate = done / status_.secondsTaken();
    status_.show(total_ ? fmt::format("frame {} of {}, {:.1f} a second, {}", done_, *total_, rate,
                                      status_.timeLeft(done / static_cast<double>(*total_)))
                        : fmt::format("frame {}, {:.1f} a second", done_, rate));
}

} // namespace lacquer::cli
