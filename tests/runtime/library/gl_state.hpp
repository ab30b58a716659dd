#pragma once

#include <glad/gl.h>

#include <array>
#include <map>
#include <string>

namespace lacquer::testing {

/// Every piece of context state that drawing, uploading or reading could touch, by name.
using GlState = std::map<std::string, std::array<GLfloat, 4>>;

[[nodiscard]] GlState readGlState();
/// The names of the pieces that differ.
[[nodiscard]] std::string difference(const GlState& a, const GlState& b);

/// Sets all of that state to what would spoil a frame. The objects that it binds live as long as the context.
void scrambleGlState();
/// Undoes as much of that as Host needs.
void calmGlState();

} // namespace lacquer::testing
