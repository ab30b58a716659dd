#include "regress/json_data.hpp"

#include <lacquer/detail/escape.hpp>

#include <filesystem>

namespace lacquer::regress {
namespace {

constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

bool isWindowsDevice(std::string_view part) {
    const std::string stem = lowerCase(std::string(part.substr(0, part.find('.'))));
    const bool numbered =
        stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '0' && stem[3] <= '9';
    return numbered || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

std::string safePart(std::string_view part) {
    constexpr std::size_t longest = 160;
    std::string safe = part.empty() ? "%" : "";
    for (std::size_t at = 0; at < part.size(); ++at) {
        const auto byte = static_cast<unsigned char>(part[at]);
        const bool first = at == 0 && (byte == '.' || byte == '@' || isWindowsDevice(part));
        const bool last = at + 1 == part.size() && (byte == '.' || byte == ' ');
        const bool reserved =
            byte < ' ' || std::string_view("<>:\"\\|?*%\x7F").find(part[at]) != std::string_view::npos;
        if (safe.size() >= longest && (byte & 0xC0) != 0x80)
            return safe + "%-" + hex(hashBytes(part.data(), part.size()), 16);
        safe += first || last || reserved ? "%" + hex(byte, 2) : std::string(1, part[at]);
    }
    return safe;
}

} // namespace

std::string insideScript(const std::string& json) { return replaceAll(json, "<", "\\u003c"); }

std::string xmlText(std::string_view text) {
    const auto valid = Data::parse(dump(text)).get<std::string>();
    std::string safe;
    for (const char letter : valid) {
        if (std::string_view("<>&\"'\n\r\t").find(letter) != std::string_view::npos)
            safe += "&#" + std::to_string(int{letter}) + ";";
        else if (static_cast<unsigned char>(letter) < ' ')
            safe += replacementCharacter;
        else
            safe += letter;
    }
    return replaceAll(replaceAll(safe, "\xEF\xBF\xBE", replacementCharacter), "\xEF\xBF\xBF", replacementCharacter);
}

std::string shellWord(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=,+:";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    // Single quotes: on Windows those of PowerShell, and elsewhere those of a POSIX shell.
    const bool windows = std::filesystem::path::preferred_separator == '\\';
    return "'" + replaceAll(text, "'", windows ? "''" : "'\\''") + "'";
}

std::string safePath(std::string_view name) {
    std::string path;
    for (std::size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
        path += safePart(name.substr(0, slash)) + "/";
        name.remove_prefix(slash + 1);
    }
    return path + safePart(name);
}

std::string hex(std::uint64_t number, int digits) {
    std::string text;
    while (digits-- > 0) text += "0123456789ABCDEF"[number >> 4 * digits & 0xF];
    return text;
}

} // namespace lacquer::regress
