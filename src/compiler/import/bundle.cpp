#include "import/bundle.hpp"

#include <lacquer/image.hpp>
#include <lacquer/json.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

/// Drops null members, and blanks control characters, as descriptions are shown on one line of a terminal.
void tidy(JsonOut& json) {
    if (json.is_string())
        std::ranges::replace_if(json.get_ref<std::string&>(), [](unsigned char each) { return each < ' '; }, ' ');
    if (!json.is_structured()) return;
    for (auto item = json.begin(); item != json.end();) {
        tidy(*item);
        item = json.is_object() && item->is_null() ? json.erase(item) : std::next(item);
    }
}

} // namespace

void fail(const Location& where, std::string message) {
    throw Error(Error::Cause::InvalidFile, std::move(message), where);
}

std::string pathBeside(const std::string& file, const std::string& name) {
    return pathToUtf8(
        (pathFromUtf8(file).parent_path() / pathFromUtf8(replaceAll(name, "\\", "/"))).lexically_normal());
}

std::string extensionOf(std::string_view path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())); }

std::optional<std::string> readText(const std::string& path) {
    std::optional<std::string> bytes = DiskFileSystem().read(path, limits::textFileBytes);
    if (bytes) bytes = normalizeText(std::move(*bytes), path);
    return bytes;
}

std::string folderBeside(const std::string& output) {
    const std::filesystem::path path = pathFromUtf8(output);
    return pathToUtf8(path.extension() == ".json" ? path.stem() : path.filename()) + "_files";
}

std::string Bundle::addFile(std::string_view stem, std::string_view extension, std::string bytes) {
    const std::string ending = "." + lowerCase(toIdentifier(extension));
    for (const auto& [path, held] : result_.files)
        if (path.ends_with(ending) && held == bytes) return path;
    constexpr std::size_t longestStem = 80;
    // The ending is claimed too, as stems need differ only among files of one kind.
    const std::string name =
        claimName(ending + toIdentifier(stem).substr(0, longestStem), taken_).substr(ending.size());
    std::string path = folderBeside(request_.output) + "/" + name + ending;
    result_.files[path] = std::move(bytes);
    return path;
}

std::string Bundle::addPicture(const std::string& path, const Location& where) {
    dependOn(path);
    std::optional<std::string> bytes = DiskFileSystem().read(path, limits::pictureFileBytes);
    if (!bytes) fail(where, "cannot find the picture " + quote(path));
    (void)decodeImage(*bytes, path); // A downloaded effect must not get just any file copied.
    const std::filesystem::path name = pathFromUtf8(path);
    return addFile(pathToUtf8(name.stem()), pathToUtf8(name.extension()), std::move(*bytes));
}

std::string Bundle::lineDirective(const std::string& file, int line) const {
    if (!request_.pointAtSource) return {};
    std::string name = file;
    std::ranges::replace_if(name, [](char each) { return each == '"' || each == '\n' || each == '\r'; }, '?');
    return "#line " + std::to_string(line) + " \"" + replaceAll(name, "\\", "/") + "\"\n";
}

void Bundle::warn(const Location& where, std::string message) {
    Diagnostic warning{where, std::move(message), Severity::Warning};
    if (std::ranges::find(result_.diagnostics, warning) == result_.diagnostics.end())
        result_.diagnostics.push_back(std::move(warning));
}

Imported Bundle::finish(JsonOut compositor) {
    tidy(compositor);
    std::string text = compositor.dump(-1, ' ', false, JsonOut::error_handler_t::replace);
    // When the JSON stands in for the original, it stays on one line, as its line numbers would mislead.
    if (!request_.pointAtSource) text = writeJson(parseJson(std::move(text), request_.output, result_.diagnostics));
    result_.main = pathToUtf8(pathFromUtf8(request_.output).filename());
    result_.folder = folderBeside(request_.output);
    result_.files[result_.main] = std::move(text);
    return std::move(result_);
}

Imported Bundle::abandon(const Error& error) const {
    Imported result{.diagnostics = result_.diagnostics, .dependencies = result_.dependencies};
    append(result.diagnostics, error.diagnostics());
    return result;
}

} // namespace lacquer::importing
