#pragma once

#include <lacquer/particle_desc.hpp>

namespace lacquer::particles {

/// Reads one file, and none of those that it names. Throws Error with every problem. Warnings go to `warnings`.
[[nodiscard]] EffectDesc readEffect(const std::string& text, const std::string& path, Diagnostics& warnings);

} // namespace lacquer::particles
