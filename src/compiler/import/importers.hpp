#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

/// The offset of the comment that holds an ISF header.
[[nodiscard]] std::optional<std::size_t> findIsfHeader(std::string_view text);

/// Each imports the bundle's request, whose file holds `text`, and finishes the bundle. Each throws Error.
[[nodiscard]] Imported importIsf(const std::string& text, Bundle& bundle);
[[nodiscard]] Imported importOgre(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
