#pragma once

// What a name in a file stands for.

#include <lacquer/compositor.hpp>
#include <lacquer/files.hpp>

#include <algorithm>

namespace lacquer {

/// The paths of the files that importers make begin with this.
inline constexpr std::string_view generatedPrefix = "<imported>/";

/// A backslash counts as a slash.
[[nodiscard]] inline std::filesystem::path portablePath(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return pathFromUtf8(path);
}

[[nodiscard]] inline std::string normalPath(const std::filesystem::path& path) {
    return pathToUtf8(path.lexically_normal());
}

/// It names a built-in or defined compositor, and no file.
[[nodiscard]] inline bool isBare(const Text& name) { return name.text.find_first_of("./\\") == std::string::npos; }

/// The path that `name` has, relative to the file in which it was written, whether or not it exists.
[[nodiscard]] inline std::string pathBeside(const Text& name) {
    if (name.text.starts_with(builtinPrefix) || name.text.starts_with(generatedPrefix)) return name.text;
    return normalPath(portablePath(name.where.file).parent_path() / portablePath(name.text));
}

} // namespace lacquer
