#pragma once

// What is read off GLSL's tokens, where glslang cannot tell it.

#include "glsl/tokens.hpp"

#include <span>

namespace lacquer::shader {

/// Throws Error if an expression nests past the limit. glslang walks its trees by recursion even while it parses, so a
/// sum of very many terms would overflow the stack.
void checkNesting(std::span<const Token> tokens);

/// The words that stand outside all brackets, in order. A global's first is its declaration.
[[nodiscard]] std::vector<std::string> outerNames(const Tokens& tokens);

} // namespace lacquer::shader
