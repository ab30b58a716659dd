#pragma once

// Pictures that an image shows until it is set. Each is a file's bytes.

#include <lacquer/types.hpp>

#include <glm/vec4.hpp>

#include <functional>
#include <string>

namespace lacquer::importing {

/// A PNG file. `pixel` is given a column, and a row from the bottom.
[[nodiscard]] std::string paintedPng(Extent size, const std::function<glm::vec4(int, int)>& pixel);

/// A chequered sweep of colour, on which any effect can be seen.
[[nodiscard]] std::string testCard();

} // namespace lacquer::importing
