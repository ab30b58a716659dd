#pragma once

// What one step draws: the manual's "Steps" and "Shaders".

#include "reference/instance.hpp"

namespace lacquer::reference {

struct Rounds {
    std::vector<int> indices{}; ///< The `index` of each round that runs.
    bool onlyClears = false;    ///< The step is on, and its `repeat` is 0.
};

/// Any step but a group or a `use`.
void drawStep(Instance& self, const StepDesc& step, const Rounds& rounds);

/// Calls the host back, and gives it the view's first input if this is the scene and `texture` is null.
void callBack(const ViewRun& view, const Canvas& canvas, const std::string& callback, double variant = 0,
              const Surface* texture = nullptr);

} // namespace lacquer::reference
