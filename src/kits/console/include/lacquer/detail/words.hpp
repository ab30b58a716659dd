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
/// The longest start of the UTF-8 text that has at most this many bytes.
[[nodiscard]] std::string_view wholeCharacters(std::string_view text, std::size_t bytes);

} // namespace lacquer::console
