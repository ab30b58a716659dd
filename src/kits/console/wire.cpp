#include "console/wire.hpp"

#include "console/socket.hpp"

#include <lacquer/detail/words.hpp>

#include <stdexcept>

namespace lacquer::console {

void putMessage(std::string& bytes, std::string_view tag, std::string_view text) {
    bytes.append(tag).push_back(' ');
    for (const char letter : text) {
        if (letter == '\n' || letter == '\\') bytes += '\\';
        bytes += letter == '\n' ? 'n' : letter;
    }
    bytes += '\n';
}

std::optional<Message> takeMessage(std::string& bytes) {
    const std::size_t end = bytes.find('\n');
    if (end == std::string::npos) return std::nullopt;
    const std::size_t space = bytes.find_first_of(" \n");
    Message message{bytes.substr(0, space), {}};
    for (std::size_t at = space + 1; at < end; ++at) {
        const bool escaped = bytes[at] == '\\' && at + 1 < end;
        if (escaped) ++at;
        message.text += escaped && bytes[at] == 'n' ? '\n' : bytes[at];
    }
    bytes.erase(0, end + 1);
    return message;
}

std::string shortened(std::string_view text, std::size_t bytes) {
    return text.size() <= bytes ? std::string(text) : std::string(wholeCharacters(text, bytes - 3)) + "...";
}

std::filesystem::path socketPath(const std::string& name) {
    if (name.empty() || name.find_first_of(std::string_view("/\\:\0", 4)) != std::string::npos)
        throw std::runtime_error("'" + name + "' cannot name a console: it must not be empty, or hold / \\ or :");
    const std::string file = name + std::string(socketExtension);
    return socketFolder() / std::u8string(file.begin(), file.end());
}

} // namespace lacquer::console
