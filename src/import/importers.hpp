#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

/// Each gives the compositor for the bundle's request, whose file holds `text`, and adds what it needs to the
/// bundle. Each throws Error.
[[nodiscard]] JsonOut importIsf(const std::string& text, Bundle& bundle);
[[nodiscard]] JsonOut importOgre(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
