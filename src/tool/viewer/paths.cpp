#include "viewer/paths.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/files.hpp>

namespace lacquer::viewer {
namespace {

Extensions picturesAnd(Extensions more) {
    more.insert(more.end(), {".png", ".jpg", ".jpeg", ".exr", ".hdr"});
    return more;
}

std::string withExtension(const std::string& path, const char* usual) {
    return pathFromUtf8(path).has_extension() ? path : path + usual;
}

} // namespace

Extensions sceneExtensions() { return picturesAnd({".gltf", ".glb"}); }

Extensions imageExtensions() { return picturesAnd({".cube"}); }

bool hasExtension(const std::string& path, const Extensions& extensions) {
    return std::ranges::count(extensions, lowerCase(pathToUtf8(pathFromUtf8(path).extension()))) > 0;
}

std::string jsonPath(const std::string& typed) { return withExtension(typed, ".json"); }

std::string picturePath(const std::string& typed) { return withExtension(typed, ".png"); }

std::string freePath(const std::string& stem, const std::string& extension) {
    std::string path = stem + extension;
    for (int number = 2; isTaken(path); ++number) path = stem + "-" + std::to_string(number) + extension;
    return path;
}

} // namespace lacquer::viewer
