#include "import/words.hpp"

#include <lacquer/value.hpp>

#include <algorithm>

namespace lacquer::importing {

bool isOneOf(std::string_view word, std::string_view list) {
    for (std::size_t at = 0; at < list.size();) {
        const std::size_t end = std::min(list.find(' ', at), list.size());
        if (list.substr(at, end - at) == word) return true;
        at = end + 1;
    }
    return false;
}

std::optional<std::string> lookUp(std::string_view key, std::string_view pairs) {
    for (const std::string& pair : split(pairs))
        if (const std::size_t equals = pair.find('='); pair.compare(0, equals, key) == 0)
            return pair.substr(equals + 1);
    return std::nullopt;
}

std::string withPlainSpaces(std::string_view text) { return replaceAll(text, "\xC2\xA0", " "); }

bool isWordCharacter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && text.front() > '9' && std::ranges::all_of(text, isWordCharacter);
}

std::string toIdentifier(std::string_view text) {
    std::string name;
    for (const char character : text) {
        if (isWordCharacter(character))
            name += character;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    }
    return isIdentifier(name) ? name : "x" + name;
}

std::string claimName(const std::string& wanted, Names& taken) {
    std::string name = wanted;
    for (std::size_t number = 2; !taken.insert(lowerCase(name)).second; ++number)
        name = wanted + (wanted.ends_with('_') ? "" : "_") + std::to_string(number);
    return name;
}

std::optional<double> toNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.starts_with("0x") || text.starts_with("0X")) return parseInteger<std::uint32_t>(text.substr(2), 16);
    if (text.ends_with('f')) text.remove_suffix(1);
    return parseNumber(text);
}

std::string numberText(double number) { return Value(number).toString(); }

} // namespace lacquer::importing
