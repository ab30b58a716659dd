#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

[[nodiscard]] JsonOut importOgre(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
