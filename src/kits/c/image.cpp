#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/image.h>
#include <lacquer/detail/text.hpp>

#include <cstring>

using namespace lacquer;
using namespace lacquer::c;

namespace {

void requireImageSize(Extent size, std::string_view name) {
    const auto pixels = static_cast<std::uint64_t>(size.width) * static_cast<std::uint64_t>(size.height);
    if (pixels == 0 || pixels > limits::picturePixels)
        refuse(name, "is " + sizeText(size) + "; an image has from 1 to " + counted(limits::picturePixels, "pixel"));
}

Image imageIn(const lacquer_pixels& given) {
    requireReserved(given.reserved);
    const Extent size = extentIn(given.width, given.height);
    requireImageSize(size, "pixels");
    const Format format = formatIn(given.format, Format::Rgba8);
    if (format != Format::Rgba8 && format != Format::Rgba16 && format != Format::Rgba32F)
        refuse("format", "must be 'rgba8', 'rgba16' or 'rgba32f'");
    Image image = Image::blank(size, format, spaceIn(given.space, Space::Srgb));
    if (given.byte_count != image.bytes.size())
        refuse("byte_count", "is " + std::to_string(given.byte_count) + ", but " + sizeText(size) + " pixels of " +
                                 formatOut(format) + " take " + std::to_string(image.bytes.size()));
    std::memcpy(image.bytes.data(), notNull(given.bytes, "bytes"), given.byte_count);
    return image;
}

} // namespace

lacquer_status lacquer_image_create(const lacquer_pixels* pixels, lacquer_image** image) {
    return guarded(__func__, [&] {
        auto& out = handleOut(image, "image");
        out = new lacquer_image{imageIn(structIn(pixels, "pixels"))};
    });
}

lacquer_status lacquer_image_load(const char* path, lacquer_image** image) {
    return guarded(__func__, [&] {
        auto& out = handleOut(image, "image");
        out = new lacquer_image{loadImage(notNull(path, "path"))};
    });
}

void lacquer_image_destroy(lacquer_image* image) { delete image; }

lacquer_status lacquer_image_pixels(const lacquer_image* image, lacquer_pixels* pixels) {
    return guarded(__func__, [&] {
        const StructOut out(pixels, "pixels");
        const Image& ours = object(image);
        out.fill({.format = formatOut(ours.format),
                  .bytes = ours.bytes.data(),
                  .byte_count = ours.bytes.size(),
                  .width = ours.size.width,
                  .height = ours.size.height,
                  .space = spaceOut(ours.space)});
    });
}

lacquer_status lacquer_image_save(const lacquer_image* image, const char* path) {
    return guarded(__func__, [&] { saveImage(object(image), notNull(path, "path")); });
}

lacquer_status lacquer_renderer_set_texture(lacquer_renderer* renderer, const char* name,
                                            const lacquer_texture* texture) {
    return guarded(__func__,
                   [&] { object(renderer).setTexture(notNull(name, "name"), textureIn(texture, "texture")); });
}

lacquer_status lacquer_renderer_set_buffer(lacquer_renderer* renderer, const char* name, unsigned id, size_t offset,
                                           size_t size) {
    return guarded(__func__, [&] {
        object(renderer).setBuffer(notNull(name, "name"), {.id = id, .bytes = size, .offset = offset});
    });
}

lacquer_status lacquer_renderer_upload(lacquer_renderer* renderer, const lacquer_image* image,
                                       lacquer_texture* texture) {
    return guarded(__func__, [&] {
        const StructOut out(texture, "texture");
        const OwnedTexture uploaded = object(renderer).upload(object(image));
        renderer->uploads[uploaded->id] = uploaded;
        out.fill(textureOut(*uploaded));
    });
}

lacquer_status lacquer_renderer_release(lacquer_renderer* renderer, unsigned id) {
    return guarded(__func__, [&] {
        if (notNull(renderer, "renderer")->uploads.erase(id) == 0)
            refuse("id", "is " + std::to_string(id) + ", which is no texture that this renderer uploaded");
    });
}

lacquer_status lacquer_renderer_read(lacquer_renderer* renderer, const lacquer_texture* texture,
                                     lacquer_image** image) {
    return guarded(__func__, [&] {
        auto& out = handleOut(image, "image");
        const Texture source = textureIn(notNull(texture, "texture"), "texture");
        if (source.id != 0) requireImageSize(source.size, "texture");
        out = new lacquer_image{object(renderer).read(source)};
    });
}
