#pragma once

// Changing files without losing any. `writeFile`, in <lacquer/files.hpp>, keeps the same rules.

#include <map>
#include <string>

namespace lacquer {

/// Whether anything is there, even a broken link.
[[nodiscard]] bool isTaken(const std::string& path);

/// Throws Error if a folder or a write-protected file is there. Protection holds for the superuser too.
void requireWritable(const std::string& path);

/// Paths, and the bytes that each is to hold.
using FileContents = std::map<std::string, std::string>;

/// Writes all the files or none. A failure throws Error, and leaves the old files and folders as they were.
void writeFiles(const FileContents& files);

} // namespace lacquer
