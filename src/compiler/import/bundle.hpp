#pragma once

#include "import/words.hpp"

#include <lacquer/import.hpp>

#include <nlohmann/json_fwd.hpp>

namespace lacquer::importing {

/// A part of the compositor that is being put together. Null members are not written.
using JsonOut = nlohmann::ordered_json;

/// Throws the Error of a file that cannot be imported.
[[noreturn]] void fail(const Location& where, std::string message);

/// A path that a file names, which may have backslashes, from that file's folder.
[[nodiscard]] std::string pathBeside(const std::string& file, const std::string& name);

/// With its dot, in lower case.
[[nodiscard]] std::string extensionOf(std::string_view path);

/// Normalised text, or nothing if there is no such file. Throws Error.
[[nodiscard]] std::optional<std::string> readText(const std::string& path);

/// The folder for what a compositor file needs, relative to that file's own: `glow_files` for `fx/glow.json`.
[[nodiscard]] std::string folderBeside(const std::string& output);

/// The files and warnings of one import, as they are gathered.
class Bundle {
public:
    explicit Bundle(ImportRequest request) : request_(std::move(request)) {}

    [[nodiscard]] const ImportRequest& request() const { return request_; }
    /// Gives the path by which the JSON names the file. The name is made safe and unique; equal files are kept once.
    std::string addFile(std::string_view stem, std::string_view extension, std::string bytes);
    /// Copies a picture. `where` is what named it. Throws Error if it is missing or is no picture.
    std::string addPicture(const std::string& path, const Location& where);
    /// A directive after which errors name that line of the original, if the request asks for such.
    [[nodiscard]] std::string lineDirective(const std::string& file, int line) const;

    /// Notes that the result would change with this file, which need not exist.
    void dependOn(const std::string& path) { result_.dependencies.insert(path); }
    /// Each warning is kept once.
    void warn(const Location& where, std::string message);

    [[nodiscard]] Imported finish(JsonOut compositor);
    /// No files, and the warnings so far before the error's diagnostics.
    [[nodiscard]] Imported abandon(const Error& error) const;

private:
    ImportRequest request_;
    Imported result_;
    Names taken_;
};

} // namespace lacquer::importing
