#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace lacquer::cli {

/// A line on standard error that counts frames, if that is a terminal. It is wiped at the end.
class Progress {
public:
    explicit Progress(std::optional<std::int64_t> total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance();

private:
    using Clock = std::chrono::steady_clock;

    std::optional<std::int64_t> total_;
    bool visible_;
    std::int64_t done_ = 0;
    std::size_t width_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_;
};

} // namespace lacquer::cli
