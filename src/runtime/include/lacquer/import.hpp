#pragma once

// Other programs' effects, written out as ordinary compositor files. To run one, a host needs none of this: a renderer
// takes such a file wherever it takes a JSON one. docs/importing.md lists the kinds.

#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <map>
#include <memory>
#include <vector>

namespace lacquer {

struct ImportRequest {
    std::string file{};
    std::string output{};                 ///< Where the JSON is meant to lie. Nothing is written.
    std::string name{};                   ///< Which of an OGRE script's compositors. May be empty if it has only one.
    std::vector<std::string> search{};    ///< Folders that hold OGRE's scripts, shaders and pictures, at any depth.
    std::shared_ptr<FileSystem> files{};  ///< By default the disk.
    std::vector<std::string> following{}; ///< More mpv shaders, which run as one with `file`.
};

struct Imported {
    /// Paths relative to the output's folder, and never outside it, to their bytes. Empty after an error.
    std::map<std::string, std::string> files{};
    std::string main{};   ///< The JSON's key in `files`.
    std::string folder{}; ///< The one that holds all the other files.
    Diagnostics diagnostics{};
};

/// Faults in the files come back as diagnostics, those in their GLSL too. Throws Error if the file or a search folder
/// does not exist, if anything but an OGRE script is given a `name` or a `search`, or if several files are not all mpv
/// shaders.
[[nodiscard]] Imported importEffect(const ImportRequest& request);

/// Whether a renderer imports this file, rather than reading it as one of Lacquer's own.
[[nodiscard]] bool isImportable(const std::string& path, std::string_view bytes);

/// The extensions that such files have, as in ".fs".
[[nodiscard]] std::vector<std::string> importableExtensions();

/// The files that importing this one reads: itself, and its shaders, includes and pictures. Empty if it is not
/// importable.
[[nodiscard]] std::vector<std::string> importedSources(const std::string& path, FileSystem& files);

} // namespace lacquer
