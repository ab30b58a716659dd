#pragma once

#include "shader/module.hpp"

namespace lacquer::shader {

/// What a uniform of that type holds when it is set to `number`.
[[nodiscard]] double asUniform(double number, Scalar scalar);
/// The same as the 32 bits that the device gets.
[[nodiscard]] std::uint32_t bitsOf(double number, Scalar scalar);

/// GLSL for exactly that number, which a variable of the type must be able to hold. It can stand next to any operator.
[[nodiscard]] std::string literal(double number, Scalar scalar);
/// GLSL for a whole value.
[[nodiscard]] std::string literal(std::span<const double> numbers, const Shape& shape);

} // namespace lacquer::shader
