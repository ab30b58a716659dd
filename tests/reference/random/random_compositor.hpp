#pragma once

#include "random_targets.hpp"

namespace lacquer::reference {

/// A valid compositor, and what a host can do with it.
struct RandomFile {
    std::string path{};
    std::string json{};
    bool hasImage = false; ///< It is called "picture".
    std::vector<std::string> targets{};
    std::vector<std::string> shaderSteps{}; ///< Each has the uniform `value`.
    std::vector<std::string> edits{};       ///< Actions that leave it valid, in any order.
};

/// It may declare the `shared` targets, and use the `earlier` files.
[[nodiscard]] RandomFile randomCompositor(Dice& dice, const Device& device, const std::vector<Slot>& shared,
                                          const std::vector<RandomFile>& earlier);

} // namespace lacquer::reference
