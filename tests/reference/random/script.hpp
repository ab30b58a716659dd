#pragma once

// A case is one JSON document: files, a layout, and what the host does before each frame. README.md shows one.

#include "reference/world.hpp"

#include <lacquer/renderer.hpp>

namespace lacquer::reference {

/// One frame of a case, with the host's state just before it.
struct Moment {
    World world;
    Frame frame{};
    /// A view whose history the host has just reset or, with the name of a use, a use that it has switched on.
    std::vector<std::pair<std::string, std::string>> restarts{};
    std::set<std::string> inspected{}; ///< Views that have an inspector.
};

/// Plays the host's actions on plain data. `reader` reads the files. Throws if the case makes no sense.
[[nodiscard]] std::vector<Moment> momentsOf(const Json& script, Renderer& reader);

/// Every view of a layout: those of its texture targets, then its own.
[[nodiscard]] std::vector<ViewDesc*> viewsOf(LayoutDesc& layout);

} // namespace lacquer::reference
