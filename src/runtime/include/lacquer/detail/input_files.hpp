#pragma once

#include <set>
#include <string>
#include <vector>

namespace lacquer {

/// The files that a job reads, and so must not write over. While it lives, it learns of each file that this thread
/// reads from the disk, however deep the reader: a shader's include, a model's texture, an ISF file's picture.
/// Several on one thread must end in the reverse order of their making, as local variables do.
///
///     InputFiles inputs;
///     const Image photo = loadImage("photo.png");
///     inputs.requireSafeToWrite({"./photo.png"}); // Throws.
class InputFiles {
public:
    /// `known` are files that will be read later, or on other threads.
    explicit InputFiles(const std::vector<std::string>& known = {});
    InputFiles(const InputFiles&) = delete;
    InputFiles& operator=(const InputFiles&) = delete;
    ~InputFiles();

    [[nodiscard]] std::vector<std::string> paths() const { return {paths_.begin(), paths_.end()}; }
    /// Throws Error if any of the outputs is one of these files, under any name or link, or is write-protected.
    void requireSafeToWrite(const std::vector<std::string>& outputs) const;

    /// For `DiskFileSystem`. It does nothing on a thread that has no InputFiles.
    static void noteRead(const std::string& path);

private:
    mutable std::set<std::string> paths_; // Even a const one learns.
    InputFiles* outer_;
};

} // namespace lacquer
