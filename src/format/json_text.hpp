#pragma once

#include <lacquer/json.hpp>

namespace lacquer::format {

/// Indented text, with short lists and objects on one line.
[[nodiscard]] std::string writeJson(const Json& json);
/// In quotes, with U+FFFD for bytes that are not UTF-8.
[[nodiscard]] std::string jsonString(std::string_view text);

} // namespace lacquer::format
