#pragma once

#include "glsl/tokens.hpp"

#include <span>

namespace lacquer::shader {

/// The value of the expression of an `#if`, whose macros have been expanded. It is reckoned in 64 bits, and a word that
/// is left counts as 0. Throws Error, at `directive`.
[[nodiscard]] std::int64_t evaluateCondition(std::span<const Token> expression, const Token& directive);

} // namespace lacquer::shader
