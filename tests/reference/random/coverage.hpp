#pragma once

#include "random_targets.hpp"

#include "reference/interpreter.hpp"

#include <lacquer/report.hpp>

namespace lacquer::reference {

/// What a run of cases has reached, and how much its comparisons were worth.
class Coverage {
public:
    /// Counts the keys of the steps that ran and of their targets, and the width of the ranges.
    void addFrame(const Files& files, const Outcome& outcome);
    /// Counts the keys of the layout, and the host's actions.
    void addScript(const Json& script);
    /// Counts the optimising passes that changed it. All that the planner has must be reached.
    void addPlan(const PlanReport& plan);
    void reach(const std::string& feature) { reached_.insert(feature); }

    [[nodiscard]] std::vector<std::string> missed(const Device& device) const;
    /// The share of the compared values whose range was at most this many levels of 255 wide.
    [[nodiscard]] double shareWithin(int levels) const;

private:
    void addKeys(const std::string& prefix, const Json& json);

    std::set<std::string> reached_;
    std::set<std::string> required_{"a fresh start"};
    std::map<int, double> valuesByWidth_;
};

} // namespace lacquer::reference
