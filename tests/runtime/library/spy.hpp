#pragma once

// Watches the library from outside, so that tests need not believe its own statistics.

#include <lacquer/lacquer.hpp>

#include <set>

namespace lacquer::testing {

/// What went through the loaders that `spyOn` made.
struct GlCalls {
    std::size_t objectsCreated = 0;
    std::size_t programsLinked = 0;
    std::size_t dispatches = 0;
    /// Each as its kind (GL_TEXTURE, GL_PROGRAM and so on) and name.
    std::multiset<std::pair<unsigned, unsigned>> liveObjects;
    std::set<std::string, std::less<>> debugGroups;
};

[[nodiscard]] GlCalls& glCalls();
[[nodiscard]] Loader spyOn(const Loader& loader);

/// How often this thread has called operator new. GL drivers draw without it.
[[nodiscard]] std::size_t allocations();

/// What operator new has given and is not yet deleted, on all threads. A driver's shader compiler may use it too.
struct Heap {
    std::size_t blocks = 0;
    std::size_t bytes = 0;
};

[[nodiscard]] Heap liveHeap();

} // namespace lacquer::testing
