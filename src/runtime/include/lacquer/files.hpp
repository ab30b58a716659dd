#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lacquer {

enum class FolderDepth : std::uint8_t { TopOnly, Any };

/// Where compositors, shaders and pictures come from. Paths are UTF-8, with forward slashes.
class FileSystem {
public:
    virtual ~FileSystem() = default;
    /// The bytes, or nothing if there is no such file. Throws Error if it is longer than `limit` or unreadable.
    [[nodiscard]] virtual std::optional<std::string> read(const std::string& path, std::size_t limit) = 0;
    /// Any number that changes when the file does. Reloading polls it.
    [[nodiscard]] virtual std::uint64_t stamp(const std::string& /*path*/) { return 0; }
    /// The paths of the files in a folder. Only OGRE scripts need it, as they do not name their materials' files.
    [[nodiscard]] virtual std::vector<std::string> list(const std::string& /*folder*/, FolderDepth /*depth*/) {
        return {};
    }
};

class DiskFileSystem : public FileSystem {
public:
    [[nodiscard]] std::optional<std::string> read(const std::string& path, std::size_t limit) override;
    [[nodiscard]] std::uint64_t stamp(const std::string& path) override;
    /// Throws Error if the folder cannot be read, or holds over 200,000 files.
    [[nodiscard]] std::vector<std::string> list(const std::string& folder, FolderDepth depth) override;
};

[[nodiscard]] std::filesystem::path pathFromUtf8(std::string_view path);
/// With forward slashes.
[[nodiscard]] std::string pathToUtf8(const std::filesystem::path& path);

/// Replaces the file in one move, making its folder if need be. A failure throws Error and leaves any old file whole.
void writeFile(const std::string& path, std::string_view bytes);

/// Text as editors save it, less its byte-order mark and with "\n" for every line end. Throws Error for UTF-16.
[[nodiscard]] std::string normalizeText(std::string bytes, const std::string& path);

/// A file that is built into the library, by its path in the source tree, such as "compositors/bloom.json".
[[nodiscard]] std::optional<std::string_view> builtinFile(std::string_view path);
/// Locations name a built-in file with this before its path.
inline constexpr std::string_view builtinPrefix = "<builtin>/";

} // namespace lacquer
