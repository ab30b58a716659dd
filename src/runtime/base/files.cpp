#include "base/last_error.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <fstream>

namespace lacquer {
namespace fs = std::filesystem;

fs::path pathFromUtf8(std::string_view path) { return {std::u8string(path.begin(), path.end())}; }

std::string pathToUtf8(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::optional<std::string> DiskFileSystem::read(const std::string& path, std::size_t limit) {
    const fs::path file = pathFromUtf8(path);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) return std::nullopt;
    InputFiles::noteRead(path);
    if (size > limit)
        throw Error(Error::Cause::InvalidFile,
                    "the file has " + std::to_string(size) + " bytes; the limit is " + std::to_string(limit), {path});
    std::string bytes(size, '\0');
    errno = 0;
    std::ifstream stream(file, std::ios::binary);
    stream.read(bytes.data(), static_cast<std::streamsize>(size));
    if (!stream && !stream.eof()) throw Error(Error::Cause::System, "cannot read: " + lastError().message(), {path});
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return bytes;
}

std::uint64_t DiskFileSystem::stamp(const std::string& path) {
    const fs::path file = pathFromUtf8(path);
    std::error_code error;
    const auto time = static_cast<std::uint64_t>(fs::last_write_time(file, error).time_since_epoch().count());
    return error ? 0 : time * 31 + fs::file_size(file, error);
}

std::string normalizeText(std::string bytes, const std::string& path) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.find('\0') != std::string::npos)
        throw Error(Error::Cause::InvalidFile, "the file is UTF-16 or binary; save it as UTF-8", {path, 1, 1});
    std::size_t kept = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at)
        if (bytes[at] != '\r' || bytes[at + 1] != '\n') bytes[kept++] = bytes[at] == '\r' ? '\n' : bytes[at];
    bytes.resize(kept);
    return bytes;
}

} // namespace lacquer
