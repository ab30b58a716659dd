#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

/// Whether it is GLSL with a `mainImage`, be it misspelt, and no `main` that is sure to be compiled.
[[nodiscard]] bool isShadertoyCode(std::string_view bytes);
[[nodiscard]] JsonOut importShadertoyCode(const std::string& text, Bundle& bundle);

/// Whether it is JSON as the site's export or its API gives it.
[[nodiscard]] bool isShadertoyExport(std::string_view bytes);
[[nodiscard]] JsonOut importShadertoyExport(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
