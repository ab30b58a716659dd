#include "import/bundle.hpp"

#include <lacquer/image.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

constexpr const char* originKey = "$origin";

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

/// Takes out what `setOrigin` put in. Each value gets the origin of the nearest object around it that has one.
void applyOrigins(Json& json, Location where, const std::string& importedFile) {
    if (const Json* origin = json.find(originKey)) {
        where = {origin->items[0].string, static_cast<int>(origin->items[1].number),
                 static_cast<int>(origin->items[2].number)};
        std::erase_if(json.items, [](const Json& member) { return member.key.text == originKey; });
    }
    // A picture's path counts from the file in which it seems to be written.
    if (json.key.text == "file" && where.file != importedFile) where = {importedFile};
    json.where = json.key.where = where;
    for (Json& item : json.items) applyOrigins(item, where, importedFile);
}

Json parseCompositor(JsonOut compositor, const std::string& importedFile, Diagnostics& diagnostics) {
    tidy(compositor);
    try {
        Json json = parseJson(compositor.dump(-1, ' ', false, JsonOut::error_handler_t::replace), {}, diagnostics);
        applyOrigins(json, {importedFile}, importedFile);
        return json;
    } catch (const Error& error) {
        fail({importedFile}, "as a compositor, this is past a limit: " + error.diagnostics().front().message);
    }
}

/// The folder for what a compositor file needs, relative to that file's own: `glow_files` for `fx/glow.json`.
std::string folderBeside(const std::string& output) {
    const std::filesystem::path path = pathFromUtf8(output);
    return pathToUtf8(path.extension() == ".json" ? path.stem() : path.filename()) + "_files";
}

} // namespace

void fail(const Location& where, std::string message) {
    throw Error(Error::Cause::InvalidFile, std::move(message), where);
}

std::string pathBeside(const std::string& file, const std::string& name) {
    return pathToUtf8(
        (pathFromUtf8(file).parent_path() / pathFromUtf8(replaceAll(name, "\\", "/"))).lexically_normal());
}

std::string stemOf(std::string_view path) { return pathToUtf8(pathFromUtf8(path).stem()); }

std::string extensionOf(std::string_view path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())); }

void setOrigin(JsonOut& object, const Location& where) { object[originKey] = {where.file, where.line, where.column}; }

std::optional<std::string> Bundle::readBytes(const std::string& path, std::size_t limit) {
    std::optional<format::SourceFile> file = sources_->read(path, limit);
    if (!file) return std::nullopt;
    return std::move(file->bytes);
}

std::optional<std::string> Bundle::readText(const std::string& path) {
    std::optional<std::string> bytes = readBytes(path, limits::textFileBytes);
    if (bytes) bytes = normalizeText(std::move(*bytes), path);
    return bytes;
}

std::string Bundle::addFile(std::string_view stem, std::string_view extension, std::string bytes) {
    const std::string ending = "." + lowerCase(toIdentifier(extension));
    for (const auto& [path, held] : files_)
        if (path.ends_with(ending) && held == bytes) return path;
    constexpr std::size_t longestStem = 80;
    // The ending is claimed too, as stems need differ only among files of one kind.
    const std::string name =
        claimName(ending + toIdentifier(stem).substr(0, longestStem), taken_).substr(ending.size());
    std::string path =
        runsInPlace() ? sources_->generate(name + ending, bytes) : folderBeside(request_.output) + "/" + name + ending;
    files_[path] = std::move(bytes);
    return path;
}

std::string Bundle::addPicture(const std::string& path, const Location& where) {
    std::optional<std::string> bytes = readBytes(path, limits::pictureFileBytes);
    if (!bytes) fail(where, "cannot find the picture " + quote(path));
    const std::filesystem::path name = pathFromUtf8(path);
    if (runsInPlace()) {
        if (name.is_absolute()) return path;
        const auto relative = name.lexically_relative(pathFromUtf8(request_.file).parent_path().lexically_normal());
        if (!relative.empty()) return pathToUtf8(relative);
    }
    (void)decodeImage(*bytes, path); // A downloaded effect must not get just any file copied.
    return addFile(stemOf(path), extensionOf(path), std::move(*bytes));
}

std::string Bundle::includeDirective(const std::string& added) const {
    return "#include \"" + (runsInPlace() ? added : added.substr(added.rfind('/') + 1)) + "\"\n";
}

std::string Bundle::lineDirective(const std::string& file, int line) const {
    if (!runsInPlace()) return {};
    std::string name = file;
    std::ranges::replace_if(name, [](char each) { return each == '"' || each == '\n' || each == '\r'; }, '?');
    return "#line " + std::to_string(line) + " \"" + replaceAll(name, "\\", "/") + "\"\n";
}

void Bundle::warn(const Location& where, std::string message) {
    Diagnostic warning{where, std::move(message), Severity::Warning};
    if (std::ranges::find(warnings_, warning) == warnings_.end()) warnings_.push_back(std::move(warning));
}

Json Bundle::finishInPlace(JsonOut compositor) {
    return parseCompositor(std::move(compositor), request_.file, warnings_);
}

Imported Bundle::finishAsFiles(JsonOut compositor) {
    Imported imported{.files = std::move(files_),
                      .main = pathToUtf8(pathFromUtf8(request_.output).filename()),
                      .folder = folderBeside(request_.output)};
    imported.files[imported.main] = writeJson(parseCompositor(std::move(compositor), request_.file, warnings_));
    return imported;
}

} // namespace lacquer::importing
