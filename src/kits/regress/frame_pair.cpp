#include "regress/frame_pair.hpp"

#include "regress/pixels.hpp"

#include <array>

namespace lacquer::regress {
namespace {

/// Gives `image` if it has that format already, or else `copy`, which then holds it converted.
const Image* inFormat(const Image& image, Format format, Image& copy) {
    const Space space = format == Format::Rgba32F ? Space::Linear : Space::Srgb;
    if (image.format == format && (image.space == space || image.space == Space::Data)) return &image;
    copy = image.converted(format, space);
    return &copy;
}

/// NaN stays, since it would spread through any blend.
template <class Sample>
const Image* withoutHiddenColour(const Image* image, Image& copy) {
    using Pixel = std::array<Sample, 4>;
    const std::size_t size = image->bytes.size();
    for (std::size_t at = 0; at < size; at += sizeof(Pixel)) {
        Pixel pixel;
        std::memcpy(&pixel, &image->bytes[at], sizeof pixel);
        if (pixel[3] != 0 || pixel == Pixel{} || hasNan({pixel[0], pixel[1], pixel[2], 0})) continue;
        if (image != &copy) image = &(copy = *image);
        std::memset(&copy.bytes[at], 0, sizeof pixel);
    }
    return image;
}

} // namespace

FramePair::FramePair(const Image& reference, const Image& test) {
    const Format format = isHdr(reference) || isHdr(test)   ? Format::Rgba32F
                          : reference.format == test.format ? test.format
                                                            : Format::Rgba16;
    reference_ = inFormat(reference, format, copies_[0]);
    test_ = inFormat(test, format, copies_[1]);
    if (reference_->bytes == test_->bytes) return;

    const auto visible = format == Format::Rgba32F  ? withoutHiddenColour<float>
                         : format == Format::Rgba16 ? withoutHiddenColour<std::uint16_t>
                                                    : withoutHiddenColour<std::uint8_t>;
    reference_ = visible(reference_, copies_[0]);
    test_ = visible(test_, copies_[1]);
}

} // namespace lacquer::regress
