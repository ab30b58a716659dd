// The library's pictures: decoded, converted to the space in which they are read, and kept while they are in use.

#include "base/errors.hpp"
#include "base/texture_desc.hpp"
#include "library/file_library.hpp"
#include "library/mipmaps.hpp"
#include "model/params.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::library {
namespace {

using model::Picture, model::PictureRequest;

Picture oneTexel(const ImageDesc& image) {
    std::array<double, 4> rgba{};
    if (model::assignParam({.type = ParamType::Color}, image.color, rgba))
        throw Error(Error::Cause::InvalidFile,
                    "the 'color' of image " + quote(image.name.text) + " must be 3 or 4 numbers, or #rrggbb",
                    image.name.where);
    Picture picture{.image = Image::blank({1, 1}, Format::Rgba32F, Space::Srgb),
                    .hash = hashBytes(rgba.data(), sizeof rgba)};
    picture.image.set(0, 0, {rgba[0], rgba[1], rgba[2], rgba[3]});
    return picture;
}

void turnOver(Picture& picture) {
    std::vector<std::byte>& bytes = picture.image.bytes;
    const std::ptrdiff_t row = std::ssize(bytes) / picture.image.size.height;
    for (auto low = bytes.begin(), high = bytes.end() - row; low < high; low += row, high -= row)
        std::swap_ranges(low, low + row, high);
    picture.hash = ~picture.hash;
}

Picture decode(const PictureRequest& request, format::Sources& sources) {
    Picture picture;
    if (request.file.empty()) {
        picture = oneTexel(request.image);
    } else {
        const format::SourceFile file = require(sources, "picture", request.file, limits::pictureFileBytes);
        picture = {.image = decodeImage(file.bytes, file.path, request.key().reading),
                   .hash = std::hash<std::string>{}(file.bytes)};
    }
    Image& image = picture.image;
    if (request.image.topDown && image.kind == TextureKind::Flat) turnOver(picture);
    picture.format = image.format;
    if (request.image.mipmaps)
        picture.levels = levelCount({std::max(image.size.width, image.depth), image.size.height});
    const Space space = request.key().space;
    if (space != Space::Data && image.space != Space::Data && image.space != space && image.kind == TextureKind::Flat) {
        picture.format = picture.format == Format::Rgba8 ? Format::Rgba16F : Format::Rgba32F;
        image = image.converted(Format::Rgba32F, space);
    }
    if (request.file.empty() && request.colorKind == TextureKind::Volume) image.kind = TextureKind::Volume;
    if (request.image.mipmaps && image.kind == TextureKind::Flat) picture.mipmaps = mipmapsOf(image, space);
    return picture;
}

} // namespace

std::shared_ptr<const Picture> FileLibrary::picture(const PictureRequest& request) {
    const model::PictureKey key = request.key();
    if (const auto found = pictures_.find(key); found != pictures_.end()) {
        sources_.note(found->second.lookups);
        return found->second.product;
    }
    Made<Picture> made;
    made.lookups = sources_.record([&] { made.product = std::make_shared<const Picture>(decode(request, sources_)); });
    // What no plan holds any more goes, so that trying one picture after another does not pile them up.
    constexpr std::size_t fewPictures = 16;
    if (pictures_.size() > fewPictures)
        std::erase_if(pictures_, [](const auto& entry) { return entry.second.product.use_count() == 1; });
    return (pictures_[key] = std::move(made)).product;
}

std::shared_ptr<const Picture> FileLibrary::pictureOrLast(const PictureRequest& request) {
    try {
        return picture(request);
    } catch (const Error&) {
        if (auto last = replacedPictures_[request.key()].lock()) return last;
        throw;
    }
}

} // namespace lacquer::library
