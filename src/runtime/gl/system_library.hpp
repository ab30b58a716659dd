#pragma once

namespace lacquer::gl {

using FunctionAddress = void (*)();

/// A function that the GL library which the program has already loaded exports, or null.
[[nodiscard]] FunctionAddress exportedFunction(const char* name);

} // namespace lacquer::gl
