#pragma once

#include <lacquer/json.hpp>

namespace lacquer::format {

/// Indented text, with short lists and objects on one line.
[[nodiscard]] std::string writeJson(const Json& json);

} // namespace lacquer::format
