#pragma once

#include <lacquer/console.hpp>

namespace lacquer::console {

/// A line that may still be being typed.
struct Scan {
    Words words{};
    std::size_t lastStart = 0; ///< The byte at which the last word begins.
    bool inWord = false;       ///< The line ends inside its last word.
    bool inQuote = false;
};

[[nodiscard]] Scan scan(std::string_view line);
[[nodiscard]] std::string join(Arguments words, std::string_view between);

} // namespace lacquer::console
