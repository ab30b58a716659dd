#pragma once

#include <optional>
#include <string>

namespace lacquer {

/// Bytes kept between runs. An entry holds all that it was made from, and a checksum, so one that is stale, damaged
/// or another's is simply not found. No failure is an error.
class DiskCache {
public:
    /// With no folder, it keeps nothing.
    explicit DiskCache(std::string folder = {}) : folder_(std::move(folder)) {}

    [[nodiscard]] bool enabled() const { return !folder_.empty(); }
    [[nodiscard]] std::optional<std::string> load(const std::string& identity) const;
    void save(const std::string& identity, const std::string& bytes) const;

private:
    [[nodiscard]] std::string path(const std::string& identity) const;

    std::string folder_;
};

} // namespace lacquer
