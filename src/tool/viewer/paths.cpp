#include "viewer/paths.hpp"

#include "media/pictures.hpp"
#include "media/video.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/files.hpp>

namespace lacquer::viewer {
namespace {

std::string withExtension(const std::string& path, const char* usual) {
    return pathFromUtf8(path).has_extension() ? path : path + usual;
}

} // namespace

Extensions sceneExtensions() {
    Extensions all = media::pictureExtensions();
    all.insert(all.end(), media::videoExtensions().begin(), media::videoExtensions().end());
    all.insert(all.end(), {".gltf", ".glb"});
    return all;
}

Extensions imageExtensions() { return split(".png .jpg .jpeg .exr .hdr .bmp .tga .dds .cube"); }

bool hasExtension(const std::string& path, const Extensions& extensions) {
    return std::ranges::count(extensions, media::extensionOf(path)) > 0;
}

std::string jsonPath(const std::string& typed) { return withExtension(typed, ".json"); }

std::string picturePath(const std::string& typed) { return withExtension(typed, ".png"); }

std::string freePath(const std::string& stem, const std::string& extension) {
    std::string path = stem + extension;
    for (int number = 2; isTaken(path); ++number) path = stem + "-" + std::to_string(number) + extension;
    return path;
}

std::string saveAnywhere(const std::string& stem, const std::function<void(const std::string&)>& write) {
    std::string file = freePath(stem, ".json");
    try {
        write(file);
    } catch (const std::runtime_error&) {
        file = freePath(pathToUtf8(std::filesystem::temp_directory_path() / pathFromUtf8(stem).filename()), ".json");
        write(file);
    }
    return file;
}

} // namespace lacquer::viewer
