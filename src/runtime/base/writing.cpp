#include "base/last_error.hpp"

#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <fstream>
#include <list>
#include <random>

namespace lacquer {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void failToWrite(const std::string& path, const std::string& why) {
    throw Error(Error::Cause::System, "cannot write: " + why, {path});
}

std::error_code writeBytes(const fs::path& path, std::string_view bytes) {
    errno = 0;
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    return file ? std::error_code{} : lastError();
}

fs::path temporaryBeside(const fs::path& path) {
    return path.parent_path() / (".lacquer-" + std::to_string(std::random_device{}()) + ".tmp");
}

/// The folders on the way to the file that do not exist, the deepest first.
std::vector<fs::path> missingFolders(const fs::path& file) {
    std::vector<fs::path> missing;
    for (fs::path folder = file.parent_path(); folder.has_relative_path() && !isTaken(pathToUtf8(folder));
         folder = folder.parent_path())
        missing.push_back(folder);
    return missing;
}

/// A file's new bytes, which wait under a temporary name until they take its place. Its calls throw Error.
class Replacement {
public:
    explicit Replacement(std::string name) : name_(std::move(name)), path_(pathFromUtf8(name_)) {}
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() {
        std::error_code ignored;
        if (!waiting_.empty()) fs::remove(waiting_, ignored);
        if (!old_.empty()) fs::remove(old_, ignored);
    }

    /// Does all that takes room on the disk, and leaves the old file alone.
    void prepare(std::string_view bytes) {
        requireWritable(name_);
        std::error_code ignored;
        const fs::file_status old = fs::status(path_, ignored);
        std::error_code error;
        if (fs::exists(old)) path_ = fs::canonical(path_, error); // A link stays, and its file is replaced.
        require(error);
        newFolders_ = missingFolders(path_);
        if (!newFolders_.empty()) fs::create_directories(path_.parent_path(), error);
        require(error);

        waiting_ = temporaryBeside(path_);
        require(writeBytes(waiting_, bytes));
        if (fs::exists(old)) fs::permissions(waiting_, old.permissions(), ignored);
    }

    /// Keeps the old file for `undo`.
    void setOldAside() {
        if (!isTaken(pathToUtf8(path_))) return;
        const fs::path aside = temporaryBeside(path_);
        move(path_, aside);
        old_ = aside;
    }

    void commit() {
        move(waiting_, path_);
        waiting_.clear();
        committed_ = true;
    }

    /// Takes back whatever has been done so far.
    void undo() {
        std::error_code ignored;
        if (!old_.empty())
            fs::rename(old_, path_, ignored);
        else if (committed_)
            fs::remove(path_, ignored);
        old_.clear(); // If it could not be put back, it at least stays on the disk.
        fs::remove(waiting_, ignored);
        for (const fs::path& folder : newFolders_) fs::remove(folder, ignored);
    }

private:
    void require(const std::error_code& error) const {
        if (error) failToWrite(name_, error.message());
    }

    void move(const fs::path& from, const fs::path& to) const {
        std::error_code error;
        fs::rename(from, to, error);
        require(error);
    }

    std::string name_; ///< As the caller gave it.
    fs::path path_;
    fs::path waiting_;
    fs::path old_;
    std::vector<fs::path> newFolders_;
    bool committed_ = false;
};

} // namespace

bool isTaken(const std::string& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(pathFromUtf8(path), ignored));
}

void requireWritable(const std::string& path) {
    const fs::path file = pathFromUtf8(path);
    // "new/../photo.png" names nothing now, but would name the photo once the folder was made.
    for (const fs::path& folder : missingFolders(file))
        if (folder.filename() == "..")
            failToWrite(path, "there is no folder '" + pathToUtf8(folder.parent_path()) + "'");

    std::error_code ignored;
    const fs::file_status status = fs::status(file, ignored);
    if (fs::is_directory(status)) failToWrite(path, "this is a folder");
    if (!fs::is_regular_file(status)) return;
    // Renaming over a file asks nobody's permission, so both its mode and the system are asked here.
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none)
        failToWrite(path, "the file is write-protected");
    errno = 0;
    if (!std::ofstream(file, std::ios::app)) failToWrite(path, lastError().message());
}

void writeFile(const std::string& path, std::string_view bytes) {
    if (std::error_code ignored; fs::is_other(pathFromUtf8(path), ignored)) {
        // A pipe or a device must not be renamed over.
        if (const std::error_code error = writeBytes(pathFromUtf8(path), bytes)) failToWrite(path, error.message());
        return;
    }
    Replacement replacement(path);
    replacement.prepare(bytes);
    replacement.commit();
}

void writeFiles(const FileContents& files) {
    std::list<Replacement> replacements;
    try {
        for (const auto& [path, bytes] : files) {
            if (std::error_code ignored; fs::is_other(pathFromUtf8(path), ignored))
                failToWrite(path, "this is a pipe or a device");
            replacements.emplace_back(path).prepare(bytes);
        }
        for (Replacement& replacement : replacements) {
            replacement.setOldAside();
            replacement.commit();
        }
    } catch (...) {
        for (; !replacements.empty(); replacements.pop_back()) replacements.back().undo();
        throw;
    }
}

} // namespace lacquer
