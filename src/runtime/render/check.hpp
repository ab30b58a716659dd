#pragma once

#include "render/engine.hpp"

namespace lacquer::render {

/// Every error and warning in a compositor, a shader or a layout, and in all that it names. Throws Error only if the
/// file itself is missing.
[[nodiscard]] Diagnostics check(Engine& engine, const Text& name);

} // namespace lacquer::render
