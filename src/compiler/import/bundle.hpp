#pragma once

#include "format/sources.hpp"
#include "import/words.hpp"

#include <lacquer/import.hpp>
#include <lacquer/json.hpp>

#include <nlohmann/json_fwd.hpp>

namespace lacquer::importing {

/// A part of the compositor that is being put together. Null members are not written.
using JsonOut = nlohmann::ordered_json;

/// Throws the Error of a file that cannot be imported.
[[noreturn]] void fail(const Location& where, std::string message);

/// A path that a file names, which may have backslashes, from that file's folder.
[[nodiscard]] std::string pathBeside(const std::string& file, const std::string& name);

/// The file's name, without its folder and its extension.
[[nodiscard]] std::string stemOf(std::string_view path);
/// With its dot, in lower case.
[[nodiscard]] std::string extensionOf(std::string_view path);

/// Says where an object of the compositor, such as a step or a param, comes from, so that its errors name that place.
/// Without this they name the imported file.
void setOrigin(JsonOut& object, const Location& where);

/// An importer's only way to the outside: it reads files through this, and hands it those that it makes.
class Bundle {
public:
    enum class Purpose : std::uint8_t {
        RunInPlace, ///< For a renderer. Errors point into the original files, and pictures stay where they are.
        WriteFiles, ///< For people. Everything that the compositor needs goes into one folder.
    };

    /// `sources` must outlive it. To take back what a failed part has added, assign it a copy from before.
    Bundle(ImportRequest request, Purpose purpose, format::Sources& sources)
        : request_(std::move(request)), purpose_(purpose), sources_(&sources) {}

    [[nodiscard]] const ImportRequest& request() const { return request_; }
    [[nodiscard]] bool runsInPlace() const { return purpose_ == Purpose::RunInPlace; }

    /// Nothing if there is no such file. Found or not, the import is done again when it changes. Throws Error.
    [[nodiscard]] std::optional<std::string> readBytes(const std::string& path, std::size_t limit);
    /// The same, as normalised text.
    [[nodiscard]] std::optional<std::string> readText(const std::string& path);
    /// The paths of the files in a folder. Throws Error.
    [[nodiscard]] std::set<std::string> listFolder(const std::string& folder, FolderDepth depth) const {
        return sources_->list(folder, depth);
    }

    /// Gives the path by which the JSON names the file. The name is made safe and unique; equal files are kept once.
    /// A shader that two imports add with one stem and one text is compiled once.
    std::string addFile(std::string_view stem, std::string_view extension, std::string bytes);
    /// The same for a picture that exists. `where` is what named it. Throws Error if it is missing or is no picture.
    std::string addPicture(const std::string& path, const Location& where);
    /// The line by which one added file includes another, whose path `addFile` gave.
    [[nodiscard]] std::string includeDirective(const std::string& added) const;
    /// A directive after which errors name that line of the original. Empty in files that are written.
    [[nodiscard]] std::string lineDirective(const std::string& file, int line) const;

    /// Where the front end finds the files that were added in place.
    [[nodiscard]] format::Sources& sources() const { return *sources_; }

    /// Each warning is kept once.
    void warn(const Location& where, std::string message);
    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }

    [[nodiscard]] Json finishInPlace(JsonOut compositor);
    [[nodiscard]] Imported finishAsFiles(JsonOut compositor);

private:
    ImportRequest request_;
    Purpose purpose_;
    format::Sources* sources_;
    Diagnostics warnings_;
    std::map<std::string, std::string> files_; ///< From the paths that `addFile` gave to the bytes.
    Names taken_;
};

} // namespace lacquer::importing
