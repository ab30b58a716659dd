#pragma once

// Small tools for the words of scripts and shaders.

#include <lacquer/detail/text.hpp>

#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer::importing {

using Names = std::set<std::string, std::less<>>;

using Words = std::initializer_list<std::string_view>;

/// What a word of a foreign format stands for.
template <class Meaning>
struct Entry {
    std::string_view word;
    Meaning meaning;
};
template <class Meaning = std::string_view>
using Table = std::initializer_list<Entry<Meaning>>;

[[nodiscard]] bool isOneOf(std::string_view word, Words words);

template <class Meaning = std::string_view>
[[nodiscard]] std::optional<Meaning> lookUp(std::string_view word, Table<Meaning> table) {
    for (const Entry<Meaning>& entry : table)
        if (entry.word == word) return entry.meaning;
    return std::nullopt;
}

/// The lines of normalised text, without their ends. They view `text`.
[[nodiscard]] std::vector<std::string_view> linesOf(std::string_view text);

/// The end of the `//` or `/*` comment that starts at `at`, or `at` if none does.
[[nodiscard]] std::size_t endOfComment(std::string_view text, std::size_t at);
/// Text that is pasted from a web page has no-break spaces.
[[nodiscard]] std::string withPlainSpaces(std::string_view text);

[[nodiscard]] bool isWordCharacter(char character);
[[nodiscard]] bool isIdentifier(std::string_view text);
/// ASCII letters and digits, with one underscore for each run of anything else.
[[nodiscard]] std::string toIdentifier(std::string_view text);
/// "glow" for 1, then "glow_2", "glow_3".
[[nodiscard]] std::string numbered(const std::string& name, int number);
/// `wanted`, or that with a number after it, which is added to `taken`. Names differ in more than case.
[[nodiscard]] std::string claimName(const std::string& wanted, Names& taken);

/// A finite number that is all of `text`, but for a leading `+` or a trailing `f`. Takes `0x` too.
[[nodiscard]] std::optional<double> toNumber(std::string_view text);
[[nodiscard]] std::string numberText(double number);

} // namespace lacquer::importing
