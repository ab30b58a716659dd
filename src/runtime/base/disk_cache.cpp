#include "base/disk_cache.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

namespace lacquer {
namespace {

// Entries share this many files, each replacing the last, so that the folder cannot grow without end.
constexpr std::uint64_t mostEntries = 4096;

std::string header(const std::string& identity, std::string_view bytes) {
    return std::to_string(hashBytes(bytes.data(), bytes.size())) + " " + std::to_string(identity.size()) + "\n" +
           identity;
}

} // namespace

std::string DiskCache::path(const std::string& identity) const {
    return folder_ + "/" + std::to_string((hashBytes(identity.data(), identity.size()) >> 16) % mostEntries) +
           ".lacquer-cache";
}

std::optional<std::string> DiskCache::load(const std::string& identity) const {
    try {
        const std::optional<std::string> file =
            enabled() ? DiskFileSystem().read(path(identity), limits::pictureFileBytes) : std::nullopt;
        if (!file) return std::nullopt;
        std::string bytes = file->substr(std::min(file->find('\n') + 1 + identity.size(), file->size()));
        return header(identity, bytes) + bytes == *file ? std::optional(std::move(bytes)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void DiskCache::save(const std::string& identity, const std::string& bytes) const {
    try {
        if (enabled()) writeFile(path(identity), header(identity, bytes) + bytes);
    } catch (const Error&) {
        return; // A full or read-only disk only costs the next run some time.
    }
}

} // namespace lacquer
