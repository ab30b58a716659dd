#pragma once

#include "import/bundle.hpp"

namespace lacquer::importing {

/// The offset of the comment that holds an ISF header.
[[nodiscard]] std::optional<std::size_t> findIsfHeader(std::string_view text);

[[nodiscard]] inline bool hasIsfHeader(std::string_view text) { return findIsfHeader(text).has_value(); }

[[nodiscard]] JsonOut importIsf(const std::string& text, Bundle& bundle);

} // namespace lacquer::importing
