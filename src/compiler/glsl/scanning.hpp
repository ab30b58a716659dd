#pragma once

// What is read off GLSL as text, where glslang cannot tell it.

#include <string>
#include <string_view>
#include <vector>

namespace lacquer::shader {

/// Throws Error if an expression, as it is written, nests past the limit. glslang walks its trees by recursion even
/// while it parses, so a sum of very many terms would overflow the stack.
void checkNesting(std::string_view glsl, const std::string& path);

/// Every word, sorted.
[[nodiscard]] std::vector<std::string> wordsOf(std::string_view glsl);

/// The words that stand outside all brackets and directives, in order. A global's first is its declaration.
[[nodiscard]] std::vector<std::string> outerNames(std::string_view preprocessed);

} // namespace lacquer::shader
