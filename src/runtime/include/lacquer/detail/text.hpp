#pragma once

// Small tools for text, which every folder of the project shares.

#include <lacquer/types.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer {

[[nodiscard]] inline std::string quote(std::string_view name) { return "'" + std::string(name) + "'"; }

[[nodiscard]] inline std::string join(const std::vector<std::string>& parts, std::string_view between = ", ") {
    std::string result;
    for (const std::string& part : parts) result.append(&part == parts.data() ? "" : between).append(part);
    return result;
}

[[nodiscard]] inline std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// The non-empty pieces between any of the `separators`.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separators = " ");
[[nodiscard]] std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// The finite number that is all of `text`, in any locale.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);

/// The number with the fewest digits that reads back as this float: 0.1, and not 0.10000000149.
[[nodiscard]] inline double shortestDecimal(float number) {
    std::array<char, 32> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    return parseNumber({digits.data(), end}).value_or(number);
}

/// The whole number that is all of `text`, if it fits.
template <std::integral Integer = int>
[[nodiscard]] std::optional<Integer> parseInteger(std::string_view text, int base = 10) {
    Integer number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// ASCII letters alone.
[[nodiscard]] inline std::string lowerCase(std::string text) {
    for (char& letter : text)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return text;
}

/// As "1 target" or "2 targets".
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

[[nodiscard]] inline std::string sizeText(Extent size) {
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

[[nodiscard]] inline std::string megabytes(std::size_t bytes) {
    return std::to_string((bytes + (1U << 20) - 1) >> 20) + " MiB";
}

/// The `name` of each item, be it a string or a Text.
template <class Items>
[[nodiscard]] std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    for (const auto& item : items) {
        if constexpr (requires { item.name.text; })
            names.push_back(item.name.text);
        else
            names.emplace_back(item.name);
    }
    return names;
}

/// The index of the item with this `name`, or -1.
template <class Items>
[[nodiscard]] int indexOf(const Items& items, std::string_view name) {
    const auto found = std::ranges::find_if(items, [&](const auto& item) {
        if constexpr (requires { item.name.text; })
            return item.name.text == name;
        else
            return item.name == name;
    });
    return found == std::end(items) ? -1 : static_cast<int>(found - std::begin(items));
}

/// FNV-1a, which is the same on every platform and in every run.
[[nodiscard]] inline std::uint64_t hashBytes(const void* bytes, std::size_t size,
                                             std::uint64_t hash = 0xcbf29ce484222325) {
    for (std::size_t at = 0; at < size; ++at)
        hash = (hash ^ static_cast<const unsigned char*>(bytes)[at]) * 0x100000001b3;
    return hash;
}

} // namespace lacquer
