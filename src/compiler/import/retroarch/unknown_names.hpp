#pragma once

// A slang shader may declare samplers and uniforms that stand for nothing, as long as it does not use them.

#include "import/bundle.hpp"
#include "import/glsl_text.hpp"

namespace lacquer::importing::retroarch {

/// From such a name to the message for it.
using UnknownNames = std::map<std::string, std::string, std::less<>>;

/// Throws Error, at their declarations, if the stage uses any of them. `added` is its path in the bundle. Files that
/// are written are not looked at, as their import is also checked in place.
void refuseUses(const UnknownNames& unknown, const std::string& added, Stage stage, const Bundle& bundle);

} // namespace lacquer::importing::retroarch
