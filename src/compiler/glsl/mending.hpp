#pragma once

// glslang refuses some GLSL that drivers take. These rewrite it as GLSL of the same meaning that glslang takes too.

#include "glsl/preprocessor.hpp"

#include <map>

namespace lacquer::shader {

/// From each name that was made up to the author's, which has the same length.
using StandIns = std::map<std::string, std::string, std::less<>>;

/// Drops stray semicolons, renames what glslang would mistake for keywords, and turns constants that it cannot work out
/// into variables. The tokens keep their places.
[[nodiscard]] StandIns mend(Preprocessed& shader);

/// glslang has some extensions only as part of the later GLSL that took them in. If the shader asks for any of those,
/// this makes it a shader of that GLSL, and returns true.
[[nodiscard]] bool raiseVersion(Preprocessed& shader);

} // namespace lacquer::shader
