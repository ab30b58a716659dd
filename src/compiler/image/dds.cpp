// DirectDraw Surface: flat pictures and volumes, as Microsoft's "Programming Guide for DDS" lays them out.
// Only the first mip level is read.

#include "image/codecs.hpp"
#include "image/color.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace lacquer {
namespace {

enum class Coding : std::uint8_t { Masks, Short, Half, Float, Bc1, Bc2, Bc3, Bc4, Bc5 };

struct Layout {
    Coding coding = Coding::Masks;
    std::size_t bytes = 0;                ///< Of a pixel, or of a block of 4x4.
    std::array<std::uint32_t, 4> masks{}; ///< Red, green, blue and alpha.
};

/// A format, by its four characters or Direct3D 9 number, and by its DXGI numbers (plain and sRGB).
struct KnownFormat {
    std::string_view code;
    std::array<std::uint32_t, 2> dxgi;
    Layout layout;
};

constexpr KnownFormat knownFormats[] = {
    {"DXT1", {71, 72}, {Coding::Bc1, 8}},
    {"DXT3", {74, 75}, {Coding::Bc2, 16}},
    {"DXT5", {77, 78}, {Coding::Bc3, 16}},
    {"ATI1", {80}, {Coding::Bc4, 8}},
    {"BC4U", {}, {Coding::Bc4, 8}},
    {"ATI2", {83}, {Coding::Bc5, 16}},
    {"BC5U", {}, {Coding::Bc5, 16}},
    {"\x24", {11}, {Coding::Short, 8}},
    {"\x6F", {54}, {Coding::Half, 2}},
    {"\x70", {34}, {Coding::Half, 4}},
    {"\x71", {10}, {Coding::Half, 8}},
    {"\x72", {41}, {Coding::Float, 4}},
    {"\x73", {16}, {Coding::Float, 8}},
    {"\x74", {2}, {Coding::Float, 16}},
    {"", {6}, {Coding::Float, 12}},
    {"", {28, 29}, {Coding::Masks, 4, {0xff, 0xff00, 0xff0000, 0xff000000}}},
    {"", {87, 91}, {Coding::Masks, 4, {0xff0000, 0xff00, 0xff, 0xff000000}}},
    {"", {88, 93}, {Coding::Masks, 4, {0xff0000, 0xff00, 0xff}}},
    {"", {24}, {Coding::Masks, 4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}},
    {"", {35}, {Coding::Masks, 4, {0xffff, 0xffff0000}}},
    {"", {49}, {Coding::Masks, 2, {0xff, 0xff00}}},
    {"", {56}, {Coding::Masks, 2, {0xffff}}},
    {"", {61}, {Coding::Masks, 1, {0xff}}},
};

std::uint32_t word(std::string_view bytes, std::size_t offset) {
    return static_cast<std::uint32_t>(unsignedAt(bytes, offset, 4));
}

glm::vec4 unmask(std::uint64_t bits, const std::array<std::uint32_t, 4>& masks) {
    glm::vec4 pixel{0, 0, 0, 1};
    for (int channel = 0; const std::uint32_t mask : masks) {
        if (mask != 0) pixel[channel] = static_cast<float>(bits & mask) / static_cast<float>(mask);
        ++channel;
    }
    return pixel;
}

/// Texel `index` of a block with two RGB565 ends. Only BC1 has a form with a transparent texel.
glm::vec4 blockColor(std::string_view block, std::size_t index, bool bc1) {
    constexpr std::array<std::uint32_t, 4> rgb565{0xf800, 0x7e0, 0x1f};
    const std::uint64_t first = unsignedAt(block, 0, 2);
    const std::uint64_t second = unsignedAt(block, 2, 2);
    const std::size_t choice = word(block, 4) >> (2 * index) & 3;
    const bool three = bc1 && first <= second;
    if (three && choice == 3) return glm::vec4(0);
    const float weight = std::array{0.0F, 1.0F, three ? 0.5F : 1.0F / 3, 2.0F / 3}[choice];
    return glm::mix(unmask(first, rgb565), unmask(second, rgb565), weight);
}

/// Texel `index` of a block with two 8-bit ends.
float blockChannel(std::string_view block, std::size_t index) {
    const auto first = static_cast<float>(unsignedAt(block, 0, 1));
    const auto second = static_cast<float>(unsignedAt(block, 1, 1));
    const std::uint64_t choice = unsignedAt(block, 2, 6) >> (3 * index) & 7;
    if (choice < 2) return (choice == 0 ? first : second) / 255;
    if (first <= second && choice >= 6) return choice == 6 ? 0 : 1;
    return glm::mix(first, second, static_cast<float>(choice - 1) / (first > second ? 7.0F : 5.0F)) / 255;
}

/// `unit` is a pixel's bytes, or a block's with `index` the texel in it.
glm::vec4 decodeTexel(const Layout& layout, std::string_view unit, std::size_t index) {
    glm::vec4 pixel{0, 0, 0, 1};
    const auto channels = [&](std::size_t size, auto convert) {
        for (std::size_t at = 0; at < unit.size(); at += size)
            pixel[static_cast<int>(at / size)] = convert(unsignedAt(unit, at, size));
        return pixel;
    };
    switch (layout.coding) {
    case Coding::Masks: return unmask(unsignedAt(unit, 0, unit.size()), layout.masks);
    case Coding::Short: return channels(2, [](std::uint64_t bits) { return static_cast<float>(bits) / 65535; });
    case Coding::Half:
        return channels(2, [](std::uint64_t bits) { return glm::unpackHalf1x16(static_cast<std::uint16_t>(bits)); });
    case Coding::Float:
        return channels(4, [](std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); });
    case Coding::Bc1: return blockColor(unit, index, true);
    case Coding::Bc2:
        return {glm::vec3(blockColor(unit.substr(8), index, false)),
                static_cast<float>(unsignedAt(unit, 0, 8) >> (4 * index) & 15) / 15};
    case Coding::Bc3: return {glm::vec3(blockColor(unit.substr(8), index, false)), blockChannel(unit, index)};
    case Coding::Bc4: return {blockChannel(unit, index), 0, 0, 1};
    case Coding::Bc5: return {blockChannel(unit, index), blockChannel(unit.substr(8), index), 0, 1};
    }
    return pixel;
}

Layout layoutOf(std::string_view bytes, bool extended, const std::string& path) {
    constexpr std::uint32_t hasAlpha = 0x3;
    constexpr std::uint32_t hasCode = 0x4;
    constexpr std::uint32_t luminance = 0x20000;
    constexpr std::uint32_t isSigned = 0x80000;
    const std::uint32_t flags = word(bytes, 80);
    if ((flags & hasCode) == 0) {
        const std::uint32_t bits = word(bytes, 88);
        if (bits == 0 || bits > 32 || bits % 8 != 0 || (flags & isSigned) != 0)
            refusePicture(path, "only unsigned DDS pixels of 8, 16, 24 or 32 bits are read");
        const std::uint32_t red = word(bytes, 92);
        const bool grey = (flags & luminance) != 0;
        return {Coding::Masks,
                bits / 8,
                {red, grey ? red : word(bytes, 96), grey ? red : word(bytes, 100),
                 (flags & hasAlpha) != 0 ? word(bytes, 104) : 0}};
    }
    const std::uint32_t number = word(bytes, extended ? 128 : 84);
    for (const KnownFormat& known : knownFormats)
        if (number != 0 && (extended ? std::ranges::count(known.dxgi, number) > 0
                                     : unsignedAt(known.code, 0, known.code.size()) == number))
            return known.layout;
    refusePicture(path,
                  "the DDS format " + std::to_string(number) + " is not read; save it uncompressed, or as BC1 to BC5");
}

} // namespace

Image decodeDds(const PictureFile& file) {
    const auto& [bytes, path, reading] = file;
    const bool extended = bytes.size() >= 88 && bytes.substr(84, 4) == "DX10";
    const std::size_t headerBytes = extended ? 148 : 128;
    const std::string cutShort = "the picture is damaged: it is cut short";
    if (bytes.size() < headerBytes) refusePicture(path, cutShort);
    constexpr std::uint32_t cubeCap = 0x200;
    constexpr std::uint32_t volumeCap = 0x200000;
    if ((word(bytes, 112) & cubeCap) != 0 || (extended && ((word(bytes, 136) & 4) != 0 || word(bytes, 140) > 1)))
        refusePicture(path, "the file holds a cube or an array; only flat pictures and volumes are read");
    const bool volume = (word(bytes, 112) & volumeCap) != 0 || (extended && word(bytes, 132) == 4);
    const std::uint32_t width = word(bytes, 16);
    const std::uint32_t height = word(bytes, 12);
    const std::uint32_t depth = volume ? std::max(word(bytes, 24), 1U) : 1;
    checkPictureSize(width, height, path);
    if (depth > limits::side || std::uint64_t{width} * height * depth > limits::picturePixels)
        refusePicture(path, "the volume has " + std::to_string(depth) + " slices; the limit is " +
                                std::to_string(limits::picturePixels) + " pixels in all");

    const Layout layout = layoutOf(bytes, extended, path);
    const std::size_t side = layout.coding >= Coding::Bc1 ? 4 : 1;
    const std::size_t across = (width + side - 1) / side;
    const std::size_t down = (height + side - 1) / side;
    if (bytes.size() - headerBytes < across * down * depth * layout.bytes) refusePicture(path, cutShort);

    const bool floats = layout.coding == Coding::Half || layout.coding == Coding::Float;
    const bool deep = layout.coding == Coding::Short || std::popcount(layout.masks[0]) > 8;
    Image image = allocatePicture(width, height,
                                  floats ? Format::Rgba32F
                                  : deep ? Format::Rgba16
                                         : Format::Rgba8,
                                  volume   ? Space::Data
                                  : floats ? Space::Linear
                                           : Space::Srgb,
                                  path);
    image.kind = volume ? TextureKind::Volume : TextureKind::Flat;
    image.depth = static_cast<int>(depth);
    image.bytes.resize(image.bytes.size() * depth);
    for (std::size_t z = 0; z < depth; ++z)
        for (std::size_t y = 0; y < height; ++y)
            for (std::size_t x = 0; x < width; ++x) {
                const std::size_t unit = (z * down + y / side) * across + x / side;
                image.set(static_cast<int>(x), static_cast<int>(z * height + height - 1 - y),
                          decodeTexel(layout, bytes.substr(headerBytes + unit * layout.bytes, layout.bytes),
                                      y % side * side + x % side));
            }
    constexpr std::uint32_t premultipliedMode = 2;
    if (reading == ReadAs::Color && !volume && extended && (word(bytes, 144) & 7) == premultipliedMode)
        changePixels(image, unpremultiplied);
    return image;
}

} // namespace lacquer
