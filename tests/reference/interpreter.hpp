#pragma once

// A naive interpreter of docs/format.md. It has a buffer for each target, runs every step as written on the CPU, and
// shares only the file reader with the product. README.md says where each part of the manual is.

#include "reference/memory.hpp"
#include "reference/world.hpp"

#include <lacquer/view.hpp>

namespace lacquer::reference {

/// What one frame must look like.
struct Outcome {
    std::map<std::string, Buffer> pictures{}; ///< "screen", each texture target, and each exposed "use.target".
    bool remembers = false;                   ///< Whether it may differ from the frame of a fresh start.
    std::set<std::pair<std::string, std::string>> stepsRun{}; ///< Each as its file and its name.
};

class Interpreter {
public:
    /// `frame` must give its `index` and `deltaSeconds`.
    [[nodiscard]] Outcome render(const World& world, const Frame& frame);

    /// The host has reset the view's history or, if it names one, switched a use on.
    void restart(const std::string& view, const std::string& use = {});

private:
    Memory memory_;
};

} // namespace lacquer::reference
