#pragma once

#include <optional>
#include <string_view>

namespace lacquer::particles {

/// One of the files in this folder's `files`, which are built in, by a path such as "effects/campfire.json".
[[nodiscard]] std::optional<std::string_view> ownFile(std::string_view path);

} // namespace lacquer::particles
