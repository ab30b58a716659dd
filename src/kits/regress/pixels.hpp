#pragma once

// Rows of an image, as the metrics want them.

#include <lacquer/detail/text.hpp>
#include <lacquer/image.hpp>

#include <cmath>
#include <cstring>

namespace lacquer::regress {

[[nodiscard]] inline bool isHdr(const Image& image) { return image.format == Format::Rgba32F; }

[[nodiscard]] inline bool hasNan(const glm::vec4& pixel) {
    return std::isnan(pixel.r) || std::isnan(pixel.g) || std::isnan(pixel.b) || std::isnan(pixel.a);
}

[[nodiscard]] inline std::size_t pixelCount(Extent size) {
    return static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height);
}

[[nodiscard]] inline std::size_t pixelIndex(Extent size, int x, int y) {
    return pixelCount({size.width, y}) + static_cast<std::size_t>(x);
}

[[nodiscard]] inline std::size_t bytesPerPixel(const Image& image) {
    return image.format == Format::Rgba8 ? 4 : image.format == Format::Rgba16 ? 8 : 16;
}

[[nodiscard]] inline const std::byte* pixelAddress(const Image& image, int x, int y) {
    return image.bytes.data() + pixelIndex(image.size, x, y) * bytesPerPixel(image);
}

/// Whether `count` pixels from (x, y) have the same bytes in two images of one size and format.
[[nodiscard]] inline bool sameRun(const Image& a, const Image& b, int x, int y, int count) {
    return std::memcmp(pixelAddress(a, x, y), pixelAddress(b, x, y),
                       static_cast<std::size_t>(count) * bytesPerPixel(a)) == 0;
}

/// Two frames in one format and space: linear floats if either is HDR, and otherwise sRGB. It copies only a frame
/// that it must convert, so the frames must outlive it.
class FramePair {
public:
    FramePair(const Image& reference, const Image& test)
        : format_(isHdr(reference) || isHdr(test)   ? Format::Rgba32F
                  : reference.format == test.format ? test.format
                                                    : Format::Rgba16),
          reference_(unified(reference, copies_[0])), test_(unified(test, copies_[1])) {}
    FramePair(const FramePair&) = delete;
    FramePair& operator=(const FramePair&) = delete;

    [[nodiscard]] const Image& reference() const { return *reference_; }
    [[nodiscard]] const Image& test() const { return *test_; }

private:
    const Image* unified(const Image& image, Image& copy) const {
        const Space space = format_ == Format::Rgba32F ? Space::Linear : Space::Srgb;
        if (image.format == format_ && (image.space == space || image.space == Space::Data)) return &image;
        copy = image.converted(format_, space);
        return &copy;
    }

    Format format_;
    Image copies_[2];
    const Image* reference_;
    const Image* test_;
};

} // namespace lacquer::regress
