#pragma once

#include "import/shadertoy/toy.hpp"

namespace lacquer::importing::shadertoy {

/// A file of code as a shader of one pass. Nothing if it turns out to be a whole fragment shader, whose `main` stands
/// in an include or under a condition. Throws Error.
[[nodiscard]] std::optional<Toy> readPastedCode(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing::shadertoy
