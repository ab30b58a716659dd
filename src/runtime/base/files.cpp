#include "base/last_error.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <fstream>

namespace lacquer {
namespace fs = std::filesystem;
namespace {

/// By its byte-order mark, or else by the zero that goes with each of its first few letters.
bool isUtf16(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
    const std::size_t letter = bytes.starts_with('\0') ? 1 : 0;
    for (std::size_t at = 0; at + 1 < std::min<std::size_t>(bytes.size(), 16); at += 2)
        if (bytes[at + letter] < '\t' || bytes[at + 1 - letter] != '\0') return false;
    return true;
}

} // namespace

fs::path pathFromUtf8(std::string_view path) { return {std::u8string(path.begin(), path.end())}; }

std::string pathToUtf8(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::optional<std::string> DiskFileSystem::read(const std::string& path, std::size_t limit) {
    const fs::path file = pathFromUtf8(path);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (std::error_code ignored; error && fs::is_directory(file, ignored))
        throw Error(Error::Cause::BadRequest, "this is a folder, not a file", {path});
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

std::vector<std::string> DiskFileSystem::list(const std::string& folder, FolderDepth depth) {
    constexpr std::size_t mostFiles = 200'000;
    std::vector<std::string> paths;
    std::error_code error;
    fs::recursive_directory_iterator entry(pathFromUtf8(folder), fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        if (depth == FolderDepth::TopOnly || entry->path().filename() == ".git") entry.disable_recursion_pending();
        if (std::error_code ignored; entry->is_regular_file(ignored))
            paths.push_back(pathToUtf8(entry->path().lexically_normal()));
        if (paths.size() > mostFiles)
            throw Error(Error::Cause::BadRequest, "there are over " + std::to_string(mostFiles) + " files to search",
                        {folder});
    }
    if (error) throw Error(Error::Cause::BadRequest, "cannot search the folder: " + error.message(), {folder});
    return paths;
}

std::string normalizeText(std::string bytes, const std::string& path) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.find('\0') != std::string::npos)
        throw Error(Error::Cause::InvalidFile,
                    isUtf16(bytes) ? "the file is UTF-16; save it as UTF-8" : "this is a binary file, not text",
                    {path});
    std::size_t kept = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at)
        if (bytes[at] != '\r' || bytes[at + 1] != '\n') bytes[kept++] = bytes[at] == '\r' ? '\n' : bytes[at];
    bytes.resize(kept);
    return bytes;
}

} // namespace lacquer
