#include "media/pictures.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

namespace lacquer::media {

const std::vector<std::string>& pictureExtensions() {
    static const std::vector<std::string> all = split(".png .jpg .jpeg .exr .hdr .bmp .tga .tif .tiff .webp");
    return all;
}

std::string extensionOf(const std::string& path) { return lowerCase(pathToUtf8(pathFromUtf8(path).extension())); }

bool isPictureName(const std::string& path) { return std::ranges::count(pictureExtensions(), extensionOf(path)) > 0; }

Image loadPictureAs(const std::string& path, ReadAs reading) {
    using namespace std::string_view_literals;
    const std::optional<std::string> bytes = DiskFileSystem().read(path, limits::pictureFileBytes);
    if (!bytes) throw Error(Error::Cause::BadRequest, "there is no such file", {path});
    for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})
        if (bytes->starts_with(start)) return decodeTiff(*bytes, path, reading);
    if (bytes->starts_with("RIFF") && bytes->size() >= 12 && bytes->substr(8, 4) == "WEBP")
        return decodeWebp(*bytes, path, reading);
    try {
        return decodeImage(*bytes, path, reading);
    } catch (const Error& error) {
        // The library's list of the kinds that it knows lacks the tool's two.
        Diagnostics told = error.diagnostics();
        for (Diagnostic& each : told)
            each.message = replaceAll(each.message, "(PNG, JPEG, ", "(PNG, JPEG, TIFF, WebP, ");
        throw Error(told, error.cause());
    }
}

Image loadPicture(const std::string& path) { return loadPictureAs(path, ReadAs::Color); }

} // namespace lacquer::media
