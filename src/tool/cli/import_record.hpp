#pragma once

#include <map>
#include <string>

namespace lacquer::cli {

/// The checksums of the files that imports to one place have written, by which a later import tells those files from
/// ones that someone wrote or edited. Files are named as `Imported::files` names them.
class ImportRecord {
public:
    /// Reads the record at `path`, if there is one.
    explicit ImportRecord(const std::string& path);

    /// Whether something other than a record is at its path.
    [[nodiscard]] bool displaced() const { return displaced_; }
    /// Whether an import wrote the file with just these bytes.
    [[nodiscard]] bool wrote(const std::string& name, const std::string& bytes) const;
    void add(const std::string& name, const std::string& bytes);
    [[nodiscard]] std::string text() const;

private:
    std::map<std::string, std::string> checksums_;
    bool displaced_ = false;
};

} // namespace lacquer::cli
