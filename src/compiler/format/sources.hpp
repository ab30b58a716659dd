#pragma once

#include "base/paths.hpp"

#include <functional>
#include <map>
#include <memory>
#include <set>

namespace lacquer::format {

struct SourceFile {
    std::string path;
    std::string bytes;
};

/// One look for a file.
struct Lookup {
    std::string path;
    std::optional<std::size_t> hash; ///< Of its bytes. None if there was no such file.
    auto operator<=>(const Lookup&) const = default;
};

/// Whether the path is one that `Sources::generate` gives.
[[nodiscard]] bool isGenerated(std::string_view path);

/// Finds files: in memory, then in the host's file system, then in the built-in library. It remembers what it has
/// looked at, so that it can tell what has changed.
class Sources {
public:
    explicit Sources(std::shared_ptr<FileSystem> files);

    void add(const std::string& path, std::string bytes);
    /// Others that find the same files, and have looked at none.
    [[nodiscard]] Sources fork() const {
        Sources other(files_);
        other.memory_ = memory_;
        return other;
    }
    /// Keeps a file that an importer has made, and gives its path, which ends in `name` and depends on nothing but that
    /// and the bytes. So whatever is made from one is shared by all imports that generate the same, and never outdated.
    std::string generate(const std::string& name, std::string bytes);
    /// Forgets the generated files that are not `needed`, and gives their paths.
    std::set<std::string> dropGenerated(const std::set<std::string>& needed);

    /// The built-in file that `name` means if there is none beside it.
    [[nodiscard]] static std::optional<std::string> builtin(const Text& name);
    /// Beside the file in which `name` was written, else in the built-in library. Throws Error past `limit`.
    [[nodiscard]] std::optional<SourceFile> find(const Text& name, std::size_t limit);
    /// The file of just that path. Throws Error past `limit`.
    [[nodiscard]] std::optional<SourceFile> read(const std::string& path, std::size_t limit);
    /// The paths of the files in a folder. Throws Error if it has too many, or cannot be listed.
    [[nodiscard]] std::set<std::string> list(const std::string& folder, FolderDepth depth) const;
    /// The paths that were saved, made or removed since they were last looked at.
    [[nodiscard]] std::set<std::string> takeChanged();

    /// Calls `work`, and gives each look for a file that it made or noted.
    std::vector<Lookup> record(const std::function<void()>& work);
    /// These were made earlier, for something that the work in progress uses.
    void note(std::span<const Lookup> lookups);
    /// Makes them again, and tells if each still finds the same.
    [[nodiscard]] bool stillHold(std::span<const Lookup> lookups);

private:
    std::optional<SourceFile> readUnnoted(const std::string& path, std::size_t limit);

    std::shared_ptr<FileSystem> files_;
    std::map<std::string, std::string> memory_;
    std::map<std::string, std::string> generated_;
    std::map<std::string, std::uint64_t> stamps_;
    std::set<std::string> replaced_;           // In memory.
    std::vector<std::set<Lookup>> recordings_; // The innermost last.
};

} // namespace lacquer::format
