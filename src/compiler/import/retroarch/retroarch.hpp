#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

/// A `.slangp` preset, or a lone `.slang` shader as a preset of one pass.
[[nodiscard]] JsonOut importRetroArch(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
