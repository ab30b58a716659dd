#pragma once

// What steps could read and write, as their file says, whether they are on or off.

#include "reference/instance.hpp"

namespace lacquer::reference {

/// Targets and images, by `keyOf`.
struct Access {
    Names reads{}; ///< With what is drawn over.
    Names writes{};
    Names readsEarlier{}; ///< With an `age`.
};

/// A name without its subscripts, with "chain:" or "global:" before it if it has that scope.
[[nodiscard]] std::string keyOf(const Compositor& file, const Text& name);
[[nodiscard]] std::string nameOfKey(const std::string& key);

[[nodiscard]] bool writesDepth(const Files& files, const StepDesc& step);
/// Whether a round may leave something of what one of its targets held.
[[nodiscard]] bool drawsOver(const Files& files, const StepDesc& step, const Text& target, Format format);
[[nodiscard]] bool changesDepthTarget(const Files& files, const StepDesc& step);
[[nodiscard]] Access accessOf(const ViewRun& view, const Compositor& file, const StepDesc& step);
[[nodiscard]] Access accessOf(const ViewRun& view, const Compositor& file, std::span<const StepDesc> steps);

/// Calls `visit` for each step, also for those within groups.
void forEachStep(std::span<const StepDesc> steps, const std::function<void(const StepDesc&)>& visit);

} // namespace lacquer::reference
