#include "cli/import_record.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/files.hpp>

namespace lacquer::cli {
namespace {

constexpr std::string_view recordHeading = "# 'lacquer import' replaces a file only while it has its checksum here.";

std::string checksumOf(const std::string& bytes) { return std::to_string(hashBytes(bytes.data(), bytes.size())); }

} // namespace

ImportRecord::ImportRecord(const std::string& path) {
    const std::vector<std::string> lines =
        split(DiskFileSystem().read(path, limits::textFileBytes).value_or(""), "\r\n");
    if (lines.empty() || lines.front() != recordHeading) {
        displaced_ = isTaken(path);
        return;
    }
    for (auto line = lines.begin() + 1; line != lines.end(); ++line)
        if (const std::size_t space = line->find(' '); space != std::string::npos)
            checksums_[line->substr(space + 1)] = line->substr(0, space);
}

bool ImportRecord::wrote(const std::string& name, const std::string& bytes) const {
    const auto found = checksums_.find(name);
    return found != checksums_.end() && found->second == checksumOf(bytes);
}

void ImportRecord::add(const std::string& name, const std::string& bytes) { checksums_[name] = checksumOf(bytes); }

std::string ImportRecord::text() const {
    std::string text = std::string(recordHeading) + "\n";
    for (const auto& [name, checksum] : checksums_) text += checksum + " " + name + "\n";
    return text;
}

} // namespace lacquer::cli
