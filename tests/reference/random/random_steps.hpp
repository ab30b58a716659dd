#pragma once

#include "random_compositor.hpp"

#include <deque>

namespace lacquer::reference {

/// A compositor being made up.
struct Draft {
    Dice& dice;
    const Device& device;
    const std::vector<RandomFile>& earlier;
    RandomFile file;
    std::deque<Slot> slots{}; ///< It begins with `input` and `output`.

    [[nodiscard]] Slot& output() { return slots[1]; }
    /// `in` names a step, a target or an image, or is empty for the whole file.
    void addEdit(const std::string& in, const std::string& change) {
        file.edits.push_back("{'do': 'edit', 'file': '" + file.path + "', 'in': '" + in + "', " + change + "}");
    }
};

/// The JSON of a list of steps. It adds the targets that they need, and mostly ends by showing those in `output`.
[[nodiscard]] std::string randomSteps(Draft& draft);

} // namespace lacquer::reference
