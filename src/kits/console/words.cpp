#include <lacquer/detail/words.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace lacquer::console {
namespace {

constexpr std::string_view spaces = " \t\r\n";

} // namespace

Scan scan(std::string_view line) {
    Scan result;
    char closing = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (!result.inQuote && spaces.find(letter) != std::string_view::npos) {
            result.inWord = false;
            continue;
        }
        if (!result.inWord) {
            result.words.emplace_back();
            result.lastStart = at;
            result.inWord = true;
        }
        if (result.inQuote ? letter == closing : letter == '"' || letter == '\'') {
            result.inQuote = !result.inQuote;
            closing = letter;
        } else {
            result.words.back() += letter;
        }
    }
    return result;
}

Words split(std::string_view line) {
    Scan result = scan(line);
    if (result.inQuote) throw UsageError("a quote is left open");
    return std::move(result.words);
}

std::string quote(std::string_view word) {
    if (!word.empty() && word.find_first_of(std::string(spaces) + "\"'") == std::string_view::npos)
        return std::string(word);
    std::string text = "\"";
    for (const char letter : word) text += letter == '"' ? std::string(R"("'"'")") : std::string(1, letter);
    return text + '"';
}

std::string extend(std::string_view line, const Completion& completion) {
    if (completion.words.empty()) return std::string(line);
    const std::string before(line.substr(0, completion.start));
    const std::string& first = completion.words.front();
    if (completion.words.size() == 1) return before + quote(first) + ' ';
    const auto shared = std::ranges::mismatch(first, completion.words.back()).in1 - first.begin();
    const std::string_view start = wholeCharacters(first, static_cast<std::size_t>(shared));
    std::string word = quote(start);
    if (word != start) word.resize(start.empty() ? 0 : word.size() - 1); // The word goes on, inside its quote.
    return before + word;
}

std::string_view wholeCharacters(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
    return text.substr(0, bytes);
}

std::string join(Arguments words, std::string_view between) {
    std::string text;
    for (const std::string& word : words) text.append(&word == words.data() ? "" : between).append(word);
    return text;
}

template <Scalar Type>
Type parse(const std::string& text) {
    if constexpr (std::is_same_v<Type, std::string>) {
        return text;
    } else if constexpr (std::is_same_v<Type, bool>) {
        if (text == "on" || text == "true" || text == "1") return true;
        if (text == "off" || text == "false" || text == "0") return false;
        throw UsageError("'" + text + "' is not on, off, true or false");
    } else {
        Type number{};
        const char* end = text.data() + text.size();
        const auto [stop, error] = [&] {
            if constexpr (std::is_integral_v<Type>)
                return std::from_chars(text.data(), end, number);
            else
                return fast_float::from_chars(text.data(), end, number); // Apple's standard library lacks this one.
        }();
        if (error != std::errc{} || stop != end || !std::isfinite(static_cast<double>(number)))
            throw UsageError("'" + text + "' is not a " + (std::is_integral_v<Type> ? "whole number" : "number"));
        return number;
    }
}

template <Scalar Type>
std::string print(const Type& value) {
    if constexpr (std::is_same_v<Type, std::string>) {
        return value;
    } else if constexpr (std::is_same_v<Type, bool>) {
        return value ? "true" : "false";
    } else {
        std::array<char, 32> digits{};
        return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
    }
}

template bool parse<bool>(const std::string&);
template int parse<int>(const std::string&);
template float parse<float>(const std::string&);
template double parse<double>(const std::string&);
template std::string parse<std::string>(const std::string&);
template std::string print<bool>(const bool&);
template std::string print<int>(const int&);
template std::string print<float>(const float&);
template std::string print<double>(const double&);
template std::string print<std::string>(const std::string&);

} // namespace lacquer::console
