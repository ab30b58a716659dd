#pragma once

#include <lacquer/files.hpp>

#include <map>
#include <memory>
#include <utility>

namespace lacquer::viewer {

/// Remembers every path that was asked for, found or not, so that a load that failed can be tried again just when
/// something that it looked at has been saved.
class WatchedFiles : public FileSystem {
public:
    explicit WatchedFiles(std::shared_ptr<FileSystem> files) : files_(std::move(files)) {}

    [[nodiscard]] std::optional<std::string> read(const std::string& path, std::size_t limit) override {
        watch(path);
        return files_->read(path, limit);
    }
    [[nodiscard]] std::uint64_t stamp(const std::string& path) override { return files_->stamp(path); }
    [[nodiscard]] std::vector<std::string> list(const std::string& folder, FolderDepth depth) override {
        watch(folder);
        return files_->list(folder, depth);
    }

    void watch(const std::string& path) {
        if (!stamps_.contains(path)) stamps_[path] = stamp(path);
    }

    /// Whether any of them has changed since the last call.
    [[nodiscard]] bool changed() {
        bool any = false;
        for (auto& [path, known] : stamps_) {
            const std::uint64_t now = stamp(path);
            any = std::exchange(known, now) != now || any;
        }
        return any;
    }

private:
    std::shared_ptr<FileSystem> files_;
    std::map<std::string, std::uint64_t> stamps_;
};

} // namespace lacquer::viewer
