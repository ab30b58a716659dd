#include "regress/pictures.hpp"

#include "regress/pixels.hpp"

namespace lacquer::regress {
namespace {

/// Bytes of like weight stay together, which compresses far better than whole floats do.
std::string floatsAsPng(const Image& frame) {
    const Image floats = frame.converted(Format::Rgba32F, Space::Linear);
    const std::size_t samples = pixelCount(frame.size) * 4;
    Image planes = Image::blank({frame.size.width, frame.size.height * 4}, Format::Rgba8, Space::Srgb);
    for (std::size_t sample = 0; sample < samples; ++sample) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &floats.bytes[sample * sizeof bits], sizeof bits);
        for (std::size_t plane = 0; plane < 4; ++plane)
            planes.bytes[plane * samples + sample] = static_cast<std::byte>(bits >> 8 * plane & 0xFF);
    }
    return encodeImage(planes, ".png");
}

} // namespace

Pictures picturesOf(const Image* expected, const Image& actual, const CompareOptions& options,
                    const Comparison& comparison) {
    Pictures pictures{.actual = encodeImage(actual, ".png"), .hdr = isHdr(actual)};
    if (expected == nullptr) return pictures;
    pictures.expected = encodeImage(*expected, ".png");
    if (!comparison.measured) return pictures;
    pictures.heat = encodeImage(heatMap(*expected, actual, options, comparison), ".png");

    // The floats of a frame past 4K could make a page that no browser opens.
    constexpr std::size_t mostFloatPixels = std::size_t{4096} * 2160;
    if (pictures.hdr && pixelCount(actual.size) <= mostFloatPixels) {
        pictures.expectedFloats = floatsAsPng(*expected);
        pictures.actualFloats = floatsAsPng(actual);
    }
    return pictures;
}

} // namespace lacquer::regress
