#pragma once

#include "glsl/preprocessor.hpp"

namespace lacquer::shader {

/// Makes local variables and `out` parameters start at zero each time that their declaration is reached, as WebGL does.
/// Much of the GLSL ES that people share counts on it, as in `for (float i; i < 9.; i++)` inside another loop.
/// (Each variable's first value is zero in any shader, since translation sees to that.)
void zeroVariables(Preprocessed& shader);

} // namespace lacquer::shader
