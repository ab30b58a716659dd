#include "import/words.hpp"

#include <lacquer/value.hpp>

#include <algorithm>

namespace lacquer::importing {

bool isOneOf(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

std::size_t endOfComment(std::string_view text, std::size_t at) {
    const std::string_view two = text.substr(at, 2);
    if (two == "//") return std::min(text.find('\n', at), text.size());
    if (two == "/*") return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    return at;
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

std::string numbered(const std::string& name, int number) {
    return number == 1 ? name : name + (name.ends_with('_') ? "" : "_") + std::to_string(number);
}

std::string claimName(const std::string& wanted, Names& taken) {
    for (int number = 1;; ++number)
        if (std::string name = numbered(wanted, number); taken.insert(lowerCase(name)).second) return name;
}

std::optional<double> toNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.starts_with("0x") || text.starts_with("0X")) return parseInteger<std::uint32_t>(text.substr(2), 16);
    if (text.ends_with('f')) text.remove_suffix(1);
    return parseNumber(text);
}

std::string numberText(double number) { return Value(number).toString(); }

} // namespace lacquer::importing
