#pragma once

// The rest of Lacquer knows only plain uniforms and plain varyings. These turn blocks and structs into such.

#include "glsl/tokens.hpp"
#include "shader/module.hpp"

namespace lacquer::shader {

/// Drops the layout qualifiers that only Vulkan has, `push_constant` and `set`. Push constants are then a uniform
/// block.
void dropVulkanLayouts(Tokens& tokens);

/// Makes each member of a uniform block a uniform of the member's name, unless the block is one of `bound`, or holds a
/// long array. Between stages, it makes each member of a
/// struct or block a varying of its own, at the location that the member had.
[[nodiscard]] Spirv withPlainInterface(const Spirv& spirv, Stage stage, const std::set<std::string>& bound = {});

} // namespace lacquer::shader
