#pragma once

#include "model/library.hpp"

namespace lacquer::shader {

/// Throws Error if the dialect cannot express the module.
[[nodiscard]] Translation translate(const Module& module, Dialect dialect);

/// Translates the module as a whole shader, and parses that again.
[[nodiscard]] model::Support findSupport(const Module& module, Dialect dialect, const Translator& translator);

} // namespace lacquer::shader
