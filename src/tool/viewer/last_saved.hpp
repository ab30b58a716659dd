#pragma once

#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

namespace lacquer::viewer {

/// The model that a panel saved last. It may replace that file while nobody has changed it, and no other.
class LastSaved {
public:
    /// Empty if there is none.
    [[nodiscard]] const std::string& path() const { return path_; }

    /// Calls `write`, or throws Error if the file must not be replaced.
    template <class Write>
    void save(const std::string& path, Write write) {
        if (isTaken(path) && (path != path_ || DiskFileSystem().stamp(path) != stamp_))
            throw Error(Error::Cause::BadRequest, "there is a file of that name already; choose another", {path});
        write();
        path_ = path;
        stamp_ = DiskFileSystem().stamp(path);
    }

private:
    std::string path_;
    std::uint64_t stamp_ = 0;
};

} // namespace lacquer::viewer
