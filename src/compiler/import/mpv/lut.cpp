// A `//!TEXTURE` block's hexadecimal digits, as a picture file.

#include "image/codecs.hpp"
#include "import/dds_file.hpp"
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
    const auto bits = static_cast<std::uint32_t>(unsignedAt(bytes, 0, bytes.size()));
    if (coding == Coding::Float) return std::bit_cast<float>(bits);
    const auto low = static_cast<std::uint16_t>(bits);
    if (coding == Coding::Half) return glm::unpackHalf1x16(low);
    if (bytes.size() == 2) return coding == Coding::Signed ? glm::unpackSnorm1x16(low) : glm::unpackUnorm1x16(low);
    const auto lowest = static_cast<std::uint8_t>(bits);
    return coding == Coding::Signed ? glm::unpackSnorm1x8(lowest) : glm::unpackUnorm1x8(lowest);
}

glm::vec4 texelValue(std::string_view bytes, const TexelLayout& layout) {
    const auto& [coding, size] = layout.storage;
    glm::vec4 texel(0, 0, 0, 1);
    for (std::size_t at = 0; at < layout.channels.size(); ++at)
        texel[static_cast<int>(std::string_view("rgba").find(layout.channels[at]))] =
            channelValue(bytes.substr(at * size, size), coding);
    return texel;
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

    std::vector<glm::vec4> values;
    // A picture file has the row at v = 1 first.
    for (std::size_t z = 0; z < side(2); ++z)
        for (std::size_t y = side(1); y-- > 0;)
            for (std::size_t x = 0; x < side(0); ++x) {
                const std::size_t index = (z * side(1) + y) * side(0) + x;
                values.push_back(texelValue(std::string_view(bytes).substr(index * texelBytes, texelBytes), layout));
            }
    return ddsFile({lut.sides[0], static_cast<int>(side(1))}, lut.sides.size() == 3 ? lut.sides[2] : 0, values);
}

} // namespace lacquer::importing::mpv
