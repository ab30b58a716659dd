#pragma once

// SPIR-V's types as shapes, and blocks as lists of those.

#include "shader/module.hpp"

#include <spirv_cross/spirv_cross.hpp>

namespace lacquer::shader {

[[nodiscard]] std::optional<Scalar> scalarOf(const spirv_cross::SPIRType& type);
/// Nothing for a struct, or an array of arrays.
[[nodiscard]] std::optional<Shape> shapeOf(const spirv_cross::SPIRType& type);

/// The block must have offsets.
[[nodiscard]] BlockLayout layoutOf(const spirv_cross::Compiler& compiler, const spirv_cross::SPIRType& block);

/// The variables that the code stores to, or changes atomically.
[[nodiscard]] std::set<Id> writtenVariables(const Spirv& spirv);

} // namespace lacquer::shader
