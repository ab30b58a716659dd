#include "cli/raw_frames.hpp"

#include "cli/command.hpp"

#include <fmt/format.h>

#include <cstring>

namespace lacquer::cli {
namespace {

/// Turns the picture over, copying the bytes that both kinds of pixel have.
void copyFlipped(Extent size, const void* from, std::size_t fromPixel, void* to, std::size_t toPixel) {
    const auto width = static_cast<std::size_t>(size.width);
    for (int y = 0; y < size.height; ++y) {
        const char* source = static_cast<const char*>(from) + y * width * fromPixel;
        char* destination = static_cast<char*>(to) + (size.height - 1 - y) * width * toPixel;
        if (fromPixel == toPixel)
            std::memcpy(destination, source, width * toPixel);
        else
            for (std::size_t x = 0; x < width; ++x) std::memcpy(destination + x * toPixel, source + x * fromPixel, 3);
    }
}

} // namespace

std::optional<Image> readRawFrame(const RawFormat& raw, Extent size) {
    std::string bytes(raw.pixelBytes * size.width * size.height, '\0');
    const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), stdin);
    if (std::ferror(stdin)) throw Error(Error::Cause::System, "cannot read standard input");
    if (count == 0) return std::nullopt;
    if (count < bytes.size())
        refuse(fmt::format("standard input ended {} bytes into a frame of {}; is it {}x{} in {}?", count, bytes.size(),
                           size.width, size.height, raw.name));
    Image image{.size = size, .format = raw.format};
    image.bytes.resize(raw.imagePixelBytes * size.width * size.height, std::byte{255});
    copyFlipped(size, bytes.data(), raw.pixelBytes, image.bytes.data(), raw.imagePixelBytes);
    return image;
}

// A band of rows at a time, which stays in the processor's cache.
void writeRawFrame(const RawFormat& raw, const Image& image) {
    constexpr int bandRows = 32;
    const std::size_t rowBytes = raw.imagePixelBytes * image.size.width;
    std::string bytes;
    for (int top = image.size.height; top > 0; top -= bandRows) {
        const Extent band{image.size.width, std::min(top, bandRows)};
        bytes.resize(raw.pixelBytes * band.width * band.height);
        copyFlipped(band, &image.bytes[(top - band.height) * rowBytes], raw.imagePixelBytes, bytes.data(),
                    raw.pixelBytes);
        print(bytes);
    }
}

} // namespace lacquer::cli
