#pragma once

// Plans and timings, written out for people and for programs.

#include <lacquer/report.hpp>

namespace lacquer::cli {

/// One way of running a chain, timed.
struct Timing {
    bool optimized = true;
    double frameMilliseconds = 0; ///< By the clock, with no pass being timed.
    PlanReport plan{};            ///< With each pass's median time.
};

struct Benchmark {
    std::string device{};
    Extent size{};
    int frames = 0;
    std::vector<Timing> timings{}; ///< The optimised one first, if both were run.

    /// Given both timings.
    [[nodiscard]] double speedup() const { return timings[1].frameMilliseconds / timings[0].frameMilliseconds; }
};

[[nodiscard]] std::string planText(const PlanReport& plan, const std::string& device);
[[nodiscard]] std::string planDot(const PlanReport& plan);
[[nodiscard]] std::string planJson(const PlanReport& plan, const std::string& device);
[[nodiscard]] std::string benchmarkText(const Benchmark& benchmark);
[[nodiscard]] std::string benchmarkJson(const Benchmark& benchmark);

} // namespace lacquer::cli
