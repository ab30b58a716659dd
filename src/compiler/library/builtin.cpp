#include <lacquer/renderer.hpp>

#include <algorithm>

namespace lacquer {
namespace {

struct EmbeddedFile {
    std::string_view path;
    const unsigned char* bytes;
    std::size_t size;
};

#include "builtins.inc"

} // namespace

std::optional<std::string_view> builtinFile(std::string_view path) {
    const auto* file = std::ranges::find(embeddedFiles, path, &EmbeddedFile::path);
    if (file == std::end(embeddedFiles)) return std::nullopt;
    return std::string_view(reinterpret_cast<const char*>(file->bytes), file->size);
}

std::vector<std::string> builtinNames() {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : embeddedFiles) {
        const std::filesystem::path path = pathFromUtf8(file.path);
        if (path.parent_path() == "compositors" && path.extension() == ".json")
            names.push_back(pathToUtf8(path.stem()));
    }
    std::ranges::sort(names);
    return names;
}

} // namespace lacquer
