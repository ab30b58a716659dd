#pragma once

// The manual's "Steps that run once".

#include "reference/draws.hpp"

namespace lacquer::reference {

/// Thrown where a `once` step finds that an earlier one should have run again too. The frame then starts over.
struct RunAgain : OnceStep {};

/// What the params and `let` names in an expression are made from.
[[nodiscard]] Origin originOfNames(const Instance& self, const std::string& expression);
/// What the results of a step are made from, for the steps after it. Call it before the step.
[[nodiscard]] Origin originOfStep(Instance& self, const StepDesc& step);
/// The same for what a `use` step hands to its compositor.
[[nodiscard]] Origin originOfInput(Instance& self, const InputDesc& input);
/// Adds when a `once` step within the step or round `key` last ran. Call it after that, with the size that
/// `ViewRun::onceRuns` had before it.
void addOnceRuns(Instance& self, const std::string& key, std::size_t metBefore, Origin& origin);
/// Adds one for the file, and for each `use` step within it in any technique.
void countFiles(const ViewRun& view, const Text& file, std::map<std::string, int>& counts);

/// Draws the step's rounds if it is due and `canRun`. Otherwise it puts back what the step last drew.
/// `round` tells apart the rounds of the groups around it.
void runOnce(Instance& self, const StepDesc& step, const std::string& round, bool canRun, const Rounds& rounds);

} // namespace lacquer::reference
