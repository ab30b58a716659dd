#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <cerrno>
#include <fstream>
#include <random>

namespace lacquer {
namespace fs = std::filesystem;
namespace {

std::error_code lastError() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code writeBytes(const fs::path& path, std::string_view bytes) {
    errno = 0;
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    return file ? std::error_code{} : lastError();
}

std::error_code replaceFile(const fs::path& given, std::string_view bytes) {
    std::error_code ignored;
    const fs::file_status old = fs::status(given, ignored);
    if (fs::is_directory(old)) return std::make_error_code(std::errc::is_a_directory);
    if (fs::is_other(old)) return writeBytes(given, bytes); // A pipe or a device must not be renamed over.

    std::error_code error;
    const fs::path path = fs::exists(old) ? fs::canonical(given, error) : given;
    if (!error && path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    if (error) return error;

    const fs::path partial = path.parent_path() / (".lacquer-" + std::to_string(std::random_device{}()) + ".tmp");
    error = writeBytes(partial, bytes);
    if (!error && fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
    if (!error) fs::rename(partial, path, error);
    if (error) fs::remove(partial, ignored);
    return error;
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
    if (error) return std::nullopt;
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

void writeFile(const std::string& path, std::string_view bytes) {
    if (const std::error_code error = replaceFile(pathFromUtf8(path), bytes))
        throw Error(Error::Cause::System, "cannot write: " + error.message(), {path});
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
