#include "import/bundle.hpp"

#include <lacquer/image.hpp>

#include <algorithm>

namespace lacquer::importing {

void fail(const Location& where, std::string message) {
    throw Error(Error::Cause::InvalidFile, std::move(message), where);
}

std::string pathBeside(const std::string& file, const std::string& name) {
    return pathToUtf8(
        (pathFromUtf8(file).parent_path() / pathFromUtf8(replaceAll(name, "\\", "/"))).lexically_normal());
}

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
    const std::string name = toIdentifier(stem).substr(0, longestStem);
    const auto pathOf = [&](const std::string& unique) {
        return folderBeside(request_.output) + "/" + unique + ending;
    };
    // Stems need differ only among files of one kind.
    const std::string path = pathOf(claimName(ending + name, taken_).substr(ending.size()));
    result_.files[path] = std::move(bytes);
    return path;
}

std::string Bundle::addPicture(const std::string& path, const Location& where) {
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

Imported Bundle::finish(const JsonOut& compositor) && {
    result_.main = pathToUtf8(pathFromUtf8(request_.output).filename());
    // When the JSON stands in for the original, its line numbers would mislead.
    result_.files[result_.main] = request_.pointAtSource ? oneLineJson(compositor) : prettyJson(compositor);
    return std::move(result_);
}

} // namespace lacquer::importing
