#pragma once

#include <string>
#include <string_view>

namespace lacquer::shader {

/// Throws Error if an expression, as it is written, nests past the limit. glslang walks its trees by recursion even
/// while it parses, so a sum of very many terms would overflow the stack.
void checkNesting(std::string_view glsl, const std::string& path);

} // namespace lacquer::shader
