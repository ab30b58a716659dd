#include "uri.hpp"

#include <lacquer/detail/base64.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/files.hpp>

namespace lacquer::gltf {
namespace {

std::string withoutEscapes(std::string_view uri) {
    std::string name;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const auto byte =
            uri[at] == '%' && at + 2 < uri.size() ? parseInteger<unsigned>(uri.substr(at + 1, 2), 16) : std::nullopt;
        name += byte ? static_cast<char>(*byte) : uri[at];
        if (byte) at += 2;
    }
    return name;
}

} // namespace

std::string fileOfUri(std::string_view uri, const std::string& modelPath) {
    const auto beside = [&](std::string_view text) {
        return pathFromUtf8(modelPath).parent_path() / pathFromUtf8(replaceAll(withoutEscapes(text), "\\", "/"));
    };
    std::error_code ignored;
    if (std::filesystem::exists(beside(uri), ignored)) return pathToUtf8(beside(uri));
    const std::filesystem::path spaced = beside(replaceAll(uri, "+", " ")); // Some exporters write + for a space.
    return pathToUtf8(std::filesystem::exists(spaced, ignored) ? spaced : beside(uri));
}

std::string uriOfFile(const std::string& file, const std::string& modelPath) {
    const auto whole = [](const std::string& path) { return std::filesystem::absolute(pathFromUtf8(path)); };
    std::string uri;
    for (const char letter : pathToUtf8(std::filesystem::proximate(whole(file), whole(modelPath).parent_path()))) {
        const auto byte = static_cast<unsigned char>(letter);
        constexpr std::string_view digits = "0123456789ABCDEF";
        if (byte < 128 && (std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos))
            uri += letter;
        else
            uri += {'%', digits[byte >> 4], digits[byte & 15]};
    }
    return uri;
}

std::optional<std::string> readUri(std::string_view uri, const std::string& modelPath) {
    if (!isDataUri(uri)) return DiskFileSystem().read(fileOfUri(uri, modelPath), fileLimit);
    constexpr std::string_view marker = ";base64,";
    const std::size_t at = uri.find(marker);
    return at == std::string_view::npos ? std::nullopt : fromBase64(uri.substr(at + marker.size()));
}

std::string mimeType(std::string_view picture) {
    if (picture.starts_with("\x89PNG")) return "image/png";
    if (picture.starts_with("\xFF\xD8")) return "image/jpeg";
    if (picture.starts_with("\xABKTX 20")) return "image/ktx2";
    return picture.starts_with("RIFF") && picture.find("WEBP") == 8 ? "image/webp" : "";
}

} // namespace lacquer::gltf
