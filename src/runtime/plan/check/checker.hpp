#pragma once

// Finds what is wrong with a compositor before any view runs it. Every step is looked at once, whether it is on or
// off. No size is made up: what depends on the view's is left to lowering.

#include "plan/check/rules.hpp"
#include "plan/view_input.hpp"

namespace lacquer::plan {

/// For each image of a compositor: nothing if its kind is not known yet.
using KnownImages = std::vector<std::optional<Known>>;

/// A compositor as one use would run it.
struct CheckedUse {
    const std::shared_ptr<const model::Definition>& definition;
    const model::Technique& technique;
    std::span<const double> slots;
    KnownImages images;
};

/// Called with each `use` step and the images that it wires, to check the compositor that it names.
using CheckNested = std::function<void(const model::Step&, const KnownImages& wired)>;

/// Reports steps whose shaders, formats and sizes do not go together.
void checkSteps(const CheckedUse& use, const Planner& planner, const CheckNested& nested, Diagnostics& diagnostics);

/// Checks every technique with the default params, whatever the host and the device.
void checkFile(const std::shared_ptr<const model::Definition>& definition, model::Library& library,
               Diagnostics& diagnostics);

/// Throws Error if any step of the view's uses needs what the host or the device lacks.
void checkHost(const ViewInput& view, const Planner& planner);

} // namespace lacquer::plan
