#pragma once

// ISF files and OGRE scripts, turned into ordinary compositor files. See docs/isf.md and docs/ogre-import.md.

#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <map>
#include <memory>
#include <set>
#include <vector>

namespace lacquer {

struct ImportRequest {
    std::string file{};                ///< An ISF file, or an OGRE `.compositor` script.
    std::string output{};              ///< Where the JSON is meant to lie. Nothing is written.
    std::string name{};                ///< Which of a script's compositors. May be empty if it has only one.
    std::vector<std::string> search{}; ///< Folders that hold OGRE's scripts, shaders and pictures, at any depth.
    bool pointAtSource = false;        ///< Shaders get #line directives, so that errors name the original files.
};

struct Imported {
    /// Paths relative to the output's folder, and never outside it, to their bytes. Empty after an error.
    std::map<std::string, std::string> files{};
    std::string main{};   ///< The JSON's key in `files`.
    std::string folder{}; ///< The one that holds all the other files.
    Diagnostics diagnostics{};
    /// The files that an ISF file draws in, found or not: its vertex shader, includes and pictures.
    std::set<std::string> dependencies{};
};

/// Faults in the files come back as diagnostics. Throws Error if the file or a search folder does not exist, or if
/// an ISF file is given a `name` or a `search`.
[[nodiscard]] Imported importEffect(const ImportRequest& request);

/// Whether the path ends in `.fs`.
[[nodiscard]] bool isIsfPath(std::string_view path);

/// The disk, on which every ISF file reads as the compositor that it imports to. Given this as its
/// `RendererDesc::files`, a renderer takes a `.fs` path wherever it takes a JSON one: in chains, layouts, `use` steps
/// and `check`. Errors point into the ISF file, and `Renderer::reload` imports it again when it or a file that it needs
/// is saved. A `.fs` file with no ISF header reads as itself.
[[nodiscard]] std::shared_ptr<FileSystem> diskWithIsfFiles();

/// What importing the ISF file finds: its warnings, and its errors, of which a missing header is one.
[[nodiscard]] Diagnostics checkIsfFile(const std::string& path);

} // namespace lacquer
