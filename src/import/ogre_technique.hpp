#pragma once

#include "import/ogre_step.hpp"

namespace lacquer::importing {

/// A technique of the named compositor, as an object with `targets` and `steps`. If it is the compositor's `only`
/// one, it may set the format of `input`. Throws Error.
[[nodiscard]] JsonOut importTechnique(const std::string& compositor, const ScriptNode& technique, bool only,
                                      const OgreImport& import);

} // namespace lacquer::importing
