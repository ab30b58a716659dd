#pragma once

// The manual's "Steps that run once".

#include "reference/instance.hpp"

namespace lacquer::reference {

/// Thrown where a `once` step finds that an earlier one should have run again too. The frame then starts over.
struct RunAgain {
    std::string view;
    std::string path;
    std::string step;
};

/// What the params and `let` names in an expression are made from.
[[nodiscard]] Origin originOfNames(const Instance& self, const std::string& expression);
/// What the results of a step are made from, for the steps after it. Call it before the step.
[[nodiscard]] Origin originOfStep(Instance& self, const StepDesc& step);
/// Adds when the `once` steps that `step` is or holds last ran. Call it after the step.
void addOnceRuns(Instance& self, const StepDesc& step, Origin& origin);

/// Calls `run` if the step is due and `canRun`. Otherwise it puts back what the step last drew.
/// `round` tells apart the rounds of the groups around it.
void runOnce(Instance& self, const StepDesc& step, const std::string& round, bool canRun,
             const std::function<void()>& run);

} // namespace lacquer::reference
