#pragma once

#include "import/ogre/ogre_step.hpp"

namespace lacquer::importing {

/// One of the compositor's techniques, as an object with `targets` and `steps`. Throws Error.
[[nodiscard]] JsonOut importTechnique(const ScriptNode& compositor, const ScriptNode& technique,
                                      const OgreImport& import);

} // namespace lacquer::importing
