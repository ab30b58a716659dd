#include "image/codecs.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <algorithm>

namespace lacquer {
namespace {

struct Decoder {
    std::string_view name;
    std::string_view signature{}; ///< How its files start.
    std::string_view extension{}; ///< Of a kind that has no signature.
    Image (*decode)(const PictureFile& file);
};

constexpr Decoder decoders[] = {
    {.name = "PNG", .signature = "\x89PNG", .decode = decodePng},
    {.name = "JPEG", .signature = "\xFF\xD8\xFF", .decode = decodeJpeg},
    {.name = "EXR", .signature = "v/1\x01", .decode = decodeExr},
    {.name = "HDR", .signature = "#?R", .decode = decodeRadiance},
    {.name = "BMP", .signature = "BM", .decode = decodeBitmap},
    {.name = "DDS", .signature = "DDS ", .decode = decodeDds},
    {.name = "TGA", .extension = ".tga", .decode = decodeBitmap},
    {.name = "Cube LUT", .extension = ".cube", .decode = decodeCube},
};

std::string extensionOf(const std::string& path) {
    return lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
}

const Decoder& decoderFor(std::string_view bytes, const std::string& path) {
    for (const Decoder& decoder : decoders)
        if (!decoder.signature.empty() && bytes.starts_with(decoder.signature)) return decoder;
    for (const Decoder& decoder : decoders)
        if (decoder.signature.empty() && decoder.extension == extensionOf(path)) return decoder;
    refuseOtherKind(bytes, path, FileKind::Picture);
    refusePicture(path, "the file is no picture of a known kind (" + join(namesOf(decoders)) + ")");
}

using Encoder = std::string (*)(const Image&, const std::string&);

std::string encodeAs(Encoder encode, const Image& image, Format format, Space space, const std::string& path) {
    if (image.space == Space::Data) space = Space::Data;
    return image.format == format && image.space == space ? encode(image, path)
                                                          : encode(image.converted(format, space), path);
}

} // namespace

void refusePicture(const std::string& path, const std::string& why) {
    throw Error(Error::Cause::InvalidFile, why, {path});
}

void checkPictureSize(std::int64_t width, std::int64_t height, const std::string& path) {
    const std::string size = "the picture is " + std::to_string(width) + "x" + std::to_string(height);
    if (width <= 0 || height <= 0) refusePicture(path, size + ", which is empty");
    if (std::max(width, height) > limits::side || static_cast<std::size_t>(width * height) > limits::picturePixels)
        refusePicture(path, size + "; the limit is " + std::to_string(limits::side) + " on a side and " +
                                std::to_string(limits::picturePixels) + " pixels");
}

Image allocatePicture(std::int64_t width, std::int64_t height, Format format, Space space, const std::string& path) {
    checkPictureSize(width, height, path);
    return Image::blank({static_cast<int>(width), static_cast<int>(height)}, format, space);
}

Image decodeImage(std::string_view bytes, const std::string& path, ReadAs reading) {
    const Decoder& decoder = decoderFor(bytes, path);
    Image image = decoder.decode({bytes, path, reading});
    if (reading == ReadAs::Table && decoder.decode != decodeCube) return tableFrom(image, path);
    return image;
}

std::string encodeImage(const Image& image, const std::string& path) {
    if (image.size.empty() || image.depth != 1 ||
        image.bytes.size() != rowBytes(image) * static_cast<std::size_t>(image.size.height))
        throw Error(Error::Cause::BadRequest, "only a flat image with all its pixels can be saved", {path});
    const std::string extension = extensionOf(path);
    if (extension == ".exr") return encodeAs(encodeExr, image, Format::Rgba32F, Space::Linear, path);
    if (extension == ".jpg" || extension == ".jpeg")
        return encodeAs(encodeJpeg, image, Format::Rgba8, Space::Srgb, path);
    if (extension != ".png") throw Error(Error::Cause::BadRequest, "a picture is saved as .png, .jpg or .exr", {path});
    return encodeAs(encodePng, image, image.format == Format::Rgba16 ? Format::Rgba16 : Format::Rgba8, Space::Srgb,
                    path);
}

Image loadImage(const std::string& path) { return loadImageAs(path, ReadAs::Color); }

Image loadImageAs(const std::string& path, ReadAs reading) {
    const std::optional<std::string> bytes = DiskFileSystem().read(path, limits::pictureFileBytes);
    if (!bytes) throw Error(Error::Cause::BadRequest, "there is no such file", {path});
    return decodeImage(*bytes, path, reading);
}

void saveImage(const Image& image, const std::string& path) { writeFile(path, encodeImage(image, path)); }

} // namespace lacquer
