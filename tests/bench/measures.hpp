#pragma once

// Each measure adds its tables to the report. All but planning need a current context.

#include "report.hpp"
#include "workload.hpp"

#include <lacquer/renderer.hpp>

namespace lacquer::bench {

struct Options {
    Catalog catalog{};
    std::vector<std::string> workloads{}; ///< Empty: all.
    std::vector<std::string> engines{"ogre", "bare", "floor", "plain", "lacquer"};
    std::optional<Extent> size{};
    int batches = 7; ///< With 0, frames are compared but not timed.
    double batchMilliseconds = 150;
    RenderSettings settings{};
    std::string program{};     ///< This one, as it was started.
    std::string ogreProgram{}; ///< The worker.
};

/// Time, agreement and memory, for each workload.
void measureFrames(const Options& options, Report& report);
/// What a frame of `view_wall` costs when its pixels cost nothing.
void measureOverhead(const Options& options, Report& report);
void measureCompiles(const Options& options, Report& report);
void measurePlanning(const Options& options, Report& report);
/// Starts this program afresh for each figure, with the option that calls `serveFirstFrame`.
void measureFirstFrame(const Options& options, Report& report);
void serveFirstFrame(const Options& options, const std::string& cacheFolder);

} // namespace lacquer::bench
