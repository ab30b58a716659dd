#include <lacquer/detail/pictures.hpp>
#include <lacquer/diagnostic.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace lacquer {
namespace {

/// Calls `function` with a value of the format's sample type.
template <class Function>
auto withSample(Format format, Function function) {
    if (format == Format::Rgba8) return function(std::uint8_t{});
    if (format == Format::Rgba16) return function(std::uint16_t{});
    if (format == Format::Rgba32F) return function(float{});
    throw Error(Error::Cause::BadRequest,
                "an image is rgba8, rgba16 or rgba32f, not " + std::string(formatName(format)));
}

template <class Sample>
constexpr double fullScale = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

template <class Sample>
double toNumber(Sample sample) {
    return sample / fullScale<Sample>;
}

template <class Sample>
Sample toSample(double number) {
    if constexpr (std::is_integral_v<Sample>)
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): the number is never negative.
        return number > 0 ? static_cast<Sample>(std::min(number, 1.0) * fullScale<Sample> + 0.5) : Sample{0};
    else
        return static_cast<Sample>(number);
}

template <class Sample>
std::array<Sample, 4> loadPixel(const Image& image, std::size_t index) {
    std::array<Sample, 4> pixel{};
    std::memcpy(pixel.data(), image.bytes.data() + index * sizeof pixel, sizeof pixel);
    return pixel;
}

template <class Sample>
void storePixel(Image& image, std::size_t index, const std::array<Sample, 4>& pixel) {
    std::memcpy(image.bytes.data() + index * sizeof pixel, pixel.data(), sizeof pixel);
}

std::size_t pixelIndex(const Image& image, int x, int y) {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(image.size.width) + static_cast<std::size_t>(x);
}

template <class From, class To>
void convertPixels(const Image& from, Image& to) {
    const bool same = from.space == to.space || from.space == Space::Data || to.space == Space::Data;
    const auto curve = to.space == Space::Linear ? srgbToLinear : linearToSrgb;
    const auto colour = [&](From sample) { return toSample<To>(same ? toNumber(sample) : curve(toNumber(sample))); };
    const std::size_t count = from.bytes.size() / (4 * sizeof(From));
    const auto convertAll = [&](auto map) {
        for (std::size_t index = 0; index < count; ++index) {
            const auto [r, g, b, a] = loadPixel<From>(from, index);
            storePixel<To>(to, index, {map(r), map(g), map(b), toSample<To>(toNumber(a))});
        }
    };
    to.bytes.resize(count * 4 * sizeof(To));
    if constexpr (std::is_integral_v<From>) {
        std::vector<To> levels(std::size_t{std::numeric_limits<From>::max()} + 1);
        for (std::size_t level = 0; level < levels.size(); ++level) levels[level] = colour(static_cast<From>(level));
        convertAll([&](From sample) { return levels[sample]; });
    } else {
        convertAll(colour);
    }
}

} // namespace

std::size_t pixelBytes(Format format) {
    return withSample(format, [](auto sample) { return 4 * sizeof sample; });
}

std::size_t rowBytes(const Image& image) {
    return pixelBytes(image.format) * static_cast<std::size_t>(std::max(image.size.width, 0));
}

void flipRows(Image& image) {
    const std::size_t stride = rowBytes(image);
    std::vector<std::byte> spare(stride);
    for (std::size_t low = 0; low + 2 * stride <= image.bytes.size() - low; low += stride) {
        std::byte* const high = &image.bytes[image.bytes.size() - stride - low];
        std::memcpy(spare.data(), high, stride);
        std::memcpy(high, &image.bytes[low], stride);
        std::memcpy(&image.bytes[low], spare.data(), stride);
    }
}

Image Image::blank(Extent size, Format format, Space space) {
    Image image{.size = size, .format = format, .space = space};
    image.bytes.resize(rowBytes(image) * static_cast<std::size_t>(std::max(size.height, 0)));
    return image;
}

Image blankVolume(int side, int depth, Format format) {
    Image volume = Image::blank({side, side * depth}, format, Space::Data);
    volume.size.height = side;
    volume.depth = depth;
    volume.kind = TextureKind::Volume;
    return volume;
}

glm::vec4 Image::at(int x, int y) const {
    return withSample(format, [&]<class Sample>(Sample) {
        const auto [r, g, b, a] = loadPixel<Sample>(*this, pixelIndex(*this, x, y));
        return glm::vec4(r, g, b, a) / static_cast<float>(fullScale<Sample>);
    });
}

void Image::set(int x, int y, const glm::vec4& pixel) {
    withSample(format, [&]<class Sample>(Sample) {
        const auto sample = toSample<Sample>;
        storePixel<Sample>(*this, pixelIndex(*this, x, y),
                           {sample(pixel.r), sample(pixel.g), sample(pixel.b), sample(pixel.a)});
    });
}

Image Image::converted(Format toFormat, Space toSpace) const {
    if (toFormat == format && toSpace == space) return *this;
    Image result{.size = size, .depth = depth, .kind = kind, .format = toFormat, .space = toSpace};
    withSample(format, [&]<class From>(From) {
        withSample(toFormat, [&]<class To>(To) { convertPixels<From, To>(*this, result); });
    });
    return result;
}

} // namespace lacquer
