#pragma once

// mpv's user shaders. See docs/mpv.md.

#include "import/bundle.hpp"

#include <span>

namespace lacquer::importing {

/// Whether a line starts with `//!HOOK` or `//!TEXTURE`.
[[nodiscard]] bool hasHookHeader(std::string_view bytes);

[[nodiscard]] JsonOut importHookFile(const std::string& text, Bundle& bundle);
[[nodiscard]] JsonOut importHookFiles(std::span<const format::SourceFile> files, Bundle& bundle);

} // namespace lacquer::importing
