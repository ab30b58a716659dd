#pragma once

#include <lacquer/compositor.hpp>

namespace lacquer::cli {

template <class Visit>
void forEachStep(const std::vector<StepDesc>& steps, const Visit& visit) {
    for (const StepDesc& step : steps) {
        visit(step);
        forEachStep(step.steps, visit);
    }
}

/// Those in groups and in every technique too, but not those of the compositors that it uses.
template <class Visit>
void forEachStep(const CompositorDesc& compositor, const Visit& visit) {
    forEachStep(compositor.steps, visit);
    for (const TechniqueDesc& technique : compositor.techniques) forEachStep(technique.steps, visit);
}

} // namespace lacquer::cli
