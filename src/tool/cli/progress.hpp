#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace lacquer::cli {

/// A line on standard error that is written over as a job goes on, if that is a terminal. It is wiped at the end.
class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    /// Whether it can be seen, and has not just been written.
    [[nodiscard]] bool due() const;
    void show(const std::string& line);

    [[nodiscard]] double secondsTaken() const;
    /// As "1:05 left", once that share of the job is done.
    [[nodiscard]] std::string timeLeft(double share) const;

private:
    using Clock = std::chrono::steady_clock;

    bool visible_;
    std::size_t width_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_;
};

/// A status line that counts frames.
class Progress {
public:
    explicit Progress(std::optional<std::int64_t> total) : total_(total) {}

    void advance();

private:
    std::optional<std::int64_t> total_;
    std::int64_t done_ = 0;
    StatusLine status_;
};

} // namespace lacquer::cli
