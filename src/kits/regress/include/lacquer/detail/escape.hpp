#pragma once

// People's text, made safe for the places that it is written to.

#include <lacquer/detail/text.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace lacquer::regress {

/// The same JSON with no `<`, which could end an HTML script element.
[[nodiscard]] std::string insideScript(const std::string& json);
/// For content and attributes, also in HTML.
[[nodiscard]] std::string xmlText(std::string_view text);
/// One argument for this platform's shell.
[[nodiscard]] std::string shellWord(std::string_view text);
/// A relative path that stays inside its folder, on any platform. Different names give different paths.
[[nodiscard]] std::string safePath(std::string_view name);

/// The lowest `digits` of it, in capitals.
[[nodiscard]] std::string hex(std::uint64_t number, int digits);

} // namespace lacquer::regress
