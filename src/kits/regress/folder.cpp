#include "regress/folder.hpp"

#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

namespace lacquer::regress {

std::string pathInside(const std::string& folder, const std::string& relative) {
    std::filesystem::path path = pathFromUtf8(folder);
    for (const std::filesystem::path& part : pathFromUtf8(relative)) {
        path /= part;
        std::error_code ignored;
        if (std::filesystem::is_symlink(path, ignored))
            throw Error(Error::Cause::System, "cannot write through a link, which may lead out of '" + folder + "'",
                        {pathToUtf8(path)});
    }
    return pathToUtf8(path);
}

void removeFile(const std::string& path) {
    if (!isTaken(path)) return;
    requireWritable(path);
    std::error_code error;
    std::filesystem::remove(pathFromUtf8(path), error);
    if (error) throw Error(Error::Cause::System, "cannot remove: " + error.message(), {path});
}

} // namespace lacquer::regress
