#pragma once

// Small tools for the words of scripts and shaders.

#include "base/text.hpp"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer::importing {

using Names = std::set<std::string, std::less<>>;

/// Whether `word` is one of those in `list`, which has spaces between them.
[[nodiscard]] bool isOneOf(std::string_view word, std::string_view list);
/// In a list of `key=value` pairs with spaces between them.
[[nodiscard]] std::optional<std::string> lookUp(std::string_view key, std::string_view pairs);
/// Text that is pasted from a web page has no-break spaces.
[[nodiscard]] std::string withPlainSpaces(std::string_view text);

[[nodiscard]] bool isWordCharacter(char character);
[[nodiscard]] bool isIdentifier(std::string_view text);
/// ASCII letters and digits, with one underscore for each run of anything else.
[[nodiscard]] std::string toIdentifier(std::string_view text);
/// `wanted`, or that with a number after it, which is added to `taken`. Names differ in more than case.
[[nodiscard]] std::string claimName(const std::string& wanted, Names& taken);

/// A finite number that is all of `text`, but for a leading `+` or a trailing `f`. Takes `0x` too.
[[nodiscard]] std::optional<double> toNumber(std::string_view text);
[[nodiscard]] std::string numberText(double number);

} // namespace lacquer::importing
