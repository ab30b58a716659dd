// A `//!TEXTURE` block's hexadecimal digits, as a picture file. DDS is the one kind that holds volumes of floats.

#include "import/mpv/hook_file.hpp"

#include <glm/gtc/packing.hpp>

#include <bit>

namespace lacquer::importing::mpv {
namespace {

enum class Coding : std::uint8_t { Unsigned, Signed, Half, Float };

/// How one channel is held.
struct Storage {
    Coding coding;
    std::size_t bytes;
};

struct TexelLayout {
    std::string channels; ///< In the order of their bytes, as "bgra".
    Storage storage;
};

std::string bytesOf(const Text& hex) {
    std::string digits;
    Location where = hex.where;
    for (const char character : hex.text) {
        where.line += character == '\n' ? 1 : 0;
        if (character == '\n' || character == ' ' || character == '\t') continue;
        if (!parseInteger({&character, 1}, 16)) fail(where, "a texture's data must be hexadecimal digits");
        digits += character;
    }
    if (digits.size() % 2 != 0) fail(hex.where, "the texture's data has an odd number of digits");
    std::string bytes(digits.size() / 2, '\0');
    for (std::size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = static_cast<char>(parseInteger(std::string_view(digits).substr(2 * at, 2), 16).value_or(0));
    return bytes;
}

TexelLayout layoutOf(const Text& format) {
    using enum Coding;
    const std::size_t digit = std::min(format.text.find_first_of("0123456789"), format.text.size());
    const std::string channels = format.text.substr(0, digit);
    // The data of a "16f" texture has 32 bits. "16hf" is the name for data of 16.
    const std::optional<Storage> storage = lookUp<Storage>(format.text.substr(digit), {{"8", {Unsigned, 1}},
                                                                                       {"16", {Unsigned, 2}},
                                                                                       {"8s", {Signed, 1}},
                                                                                       {"16s", {Signed, 2}},
                                                                                       {"16hf", {Half, 2}},
                                                                                       {"16f", {Float, 4}},
                                                                                       {"32f", {Float, 4}}});
    if (!storage || !isOneOf(channels, {"r", "rg", "rgb", "rgba", "bgr", "bgra"}))
        fail(format.where,
             "the format " + quote(format.text) +
                 " is not supported; use r, rg, rgb, rgba, bgr or bgra, then 8, 16, 8s, 16s, 16hf, 16f or 32f");
    return {channels, *storage};
}

float channelValue(std::string_view bytes, Coding coding) {
    std::uint32_t bits = 0;
    for (std::size_t at = bytes.size(); at-- > 0;) bits = bits << 8 | static_cast<unsigned char>(bytes[at]);
    if (coding == Coding::Float) return std::bit_cast<float>(bits);
    const auto low = static_cast<std::uint16_t>(bits);
    if (coding == Coding::Half) return glm::unpackHalf1x16(low);
    if (bytes.size() == 2) return coding == Coding::Signed ? glm::unpackSnorm1x16(low) : glm::unpackUnorm1x16(low);
    const auto lowest = static_cast<std::uint8_t>(bits);
    return coding == Coding::Signed ? glm::unpackSnorm1x8(lowest) : glm::unpackUnorm1x8(lowest);
}

void appendWord(std::string& file, std::uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(word >> shift);
}

/// Microsoft's DDS_HEADER, for RGBA in 32-bit floats. A depth of 0 is a flat picture.
std::string ddsHeader(std::uint32_t width, std::uint32_t height, std::uint32_t depth) {
    constexpr std::uint32_t hasSizeAndFormat = 0x1007;
    constexpr std::uint32_t hasDepth = 0x800000;
    constexpr std::uint32_t hasCode = 0x4;
    constexpr std::uint32_t rgba32f = 116;
    constexpr std::uint32_t textureCap = 0x1000;
    constexpr std::uint32_t volumeCap = 0x200000;
    std::array<std::uint32_t, 31> words{124, hasSizeAndFormat | (depth > 0 ? hasDepth : 0), height, width, 0, depth};
    std::ranges::copy(std::array<std::uint32_t, 3>{32, hasCode, rgba32f}, words.begin() + 18);
    words[26] = textureCap;
    words[27] = depth > 0 ? volumeCap : 0;
    std::string file = "DDS ";
    for (const std::uint32_t word : words) appendWord(file, word);
    return file;
}

} // namespace

std::string lutAsDds(const Lut& lut) {
    const auto side = [&](std::size_t axis) { return axis < lut.sides.size() ? std::uint32_t(lut.sides[axis]) : 1; };
    const std::uint64_t texels = std::uint64_t{side(0)} * side(1) * side(2);
    const std::string bytes = bytesOf(lut.hex);
    TexelLayout layout = layoutOf(lut.format);
    const std::string& channels = layout.channels;
    Storage& storage = layout.storage;
    // On Direct3D, mpv wants half floats under the name "16f", so there are such files too.
    if (lut.format.text.ends_with("16f") && bytes.size() == texels * channels.size() * 2) storage = {Coding::Half, 2};
    const std::size_t texelBytes = channels.size() * storage.bytes;
    if (bytes.size() != texels * texelBytes)
        fail(lut.hex.where, "the texture " + quote(lut.name.text) + " has " + counted(bytes.size(), "byte") +
                                ", but its size and format need " + std::to_string(texels * texelBytes));

    std::string file = ddsHeader(side(0), side(1), lut.sides.size() == 3 ? side(2) : 0);
    const auto appendTexel = [&](std::string_view texel) {
        for (const char channel : std::string_view("rgba")) {
            const std::size_t at = channels.find(channel);
            const float missing = channel == 'a' ? 1 : 0;
            const float value = at == std::string::npos
                                    ? missing
                                    : channelValue(texel.substr(at * storage.bytes, storage.bytes), storage.coding);
            appendWord(file, std::bit_cast<std::uint32_t>(value));
        }
    };
    // A picture file has the row at v = 1 first.
    for (std::size_t z = 0; z < side(2); ++z)
        for (std::size_t y = side(1); y-- > 0;)
            for (std::size_t x = 0; x < side(0); ++x)
                appendTexel(std::string_view(bytes).substr(((z * side(1) + y) * side(0) + x) * texelBytes, texelBytes));
    return file;
}

} // namespace lacquer::importing::mpv
