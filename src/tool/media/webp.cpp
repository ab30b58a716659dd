#include "media/pictures.hpp"

#include <lacquer/detail/pictures.hpp>

#ifdef LACQUER_WEBP
#include <cstring>
#include <memory>

#include <webp/demux.h>
#endif

namespace lacquer::media {

#ifdef LACQUER_WEBP

namespace {

/// Empty if the file has none.
std::string_view webpChunk(const WebPAnimDecoder* decoder, const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder), name, 1, &found);
    const std::string_view bytes(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
}

} // namespace

Image decodeWebp(std::string_view bytes, const std::string& path, ReadAs reading) {
    const std::string damaged = "the WebP file is damaged or cut short";
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    Extent size;
    if (WebPGetInfo(data.bytes, data.size, &size.width, &size.height) == 0) refusePicture(path, damaged);
    Image image = allocatePicture(size.width, size.height, Format::Rgba8, Space::Srgb, path);

    // The decoder of animations reads still pictures too.
    const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                               WebPAnimDecoderDelete);
    WebPAnimInfo canvas{};
    std::uint8_t* pixels = nullptr;
    int milliseconds = 0;
    if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &canvas) == 0 ||
        size != Extent{static_cast<int>(canvas.canvas_width), static_cast<int>(canvas.canvas_height)} ||
        WebPAnimDecoderGetNext(decoder.get(), &pixels, &milliseconds) == 0)
        refusePicture(path, damaged);
    std::memcpy(image.bytes.data(), pixels, image.bytes.size());
    flipRows(image);

    if (reading == ReadAs::Color) (void)applyProfile(image, ColorModel::Rgb, webpChunk(decoder.get(), "ICCP"), path);
    std::string_view exif = webpChunk(decoder.get(), "EXIF");
    if (constexpr std::string_view label("Exif\0\0", 6); exif.starts_with(label)) exif.remove_prefix(label.size());
    return upright(std::move(image), exif);
}

#else

Image decodeWebp(std::string_view /*bytes*/, const std::string& path, ReadAs /*reading*/) {
    refusePicture(path, "this is a WebP picture, and Lacquer was built without libwebp");
}

#endif

} // namespace lacquer::media
