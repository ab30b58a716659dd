#pragma once

#include "random_targets.hpp"

#include <lacquer/json.hpp>

namespace lacquer::reference {

/// A valid case, as script.hpp reads it. One seed gives the same case on all devices that can run the same things.
[[nodiscard]] Json randomCase(unsigned seed, const Device& device);

} // namespace lacquer::reference
