#pragma once

#include <string_view>

namespace lacquer::context {

/// Compiles and links the tool's own GLSL into `program`, which the caller owns. The sources have no `#version`: they
/// are given GLSL 3.30, or on OpenGL ES 3.00 with high precision. Throws Error with the driver's log.
void linkProgram(unsigned program, std::string_view vertexSource, std::string_view fragmentSource);

} // namespace lacquer::context
