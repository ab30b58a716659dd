#include "import/dds_file.hpp"

#include <array>
#include <bit>

namespace lacquer::importing {

std::string ddsFile(Extent size, int depth, std::span<const glm::vec4> texels) {
    constexpr int hasSizeAndFormat = 0x1007;
    constexpr int hasDepth = 0x800000;
    constexpr int hasCode = 0x4;
    constexpr int rgba32f = 116;
    constexpr int textureCap = 0x1000;
    constexpr int volumeCap = 0x200000;
    // Microsoft's DDS_HEADER. Words 18 to 25 are its pixel format.
    std::array<int, 31> header{124, hasSizeAndFormat | (depth > 0 ? hasDepth : 0), size.height, size.width, 0, depth};
    header[18] = 32;
    header[19] = hasCode;
    header[20] = rgba32f;
    header[26] = textureCap;
    header[27] = depth > 0 ? volumeCap : 0;

    std::string file = "DDS ";
    const auto appendWord = [&](auto word) {
        for (int shift = 0; shift < 32; shift += 8)
            file += static_cast<char>(std::bit_cast<std::uint32_t>(word) >> shift);
    };
    for (const int word : header) appendWord(word);
    for (const glm::vec4& texel : texels)
        for (const float channel : {texel.r, texel.g, texel.b, texel.a}) appendWord(channel);
    return file;
}

} // namespace lacquer::importing
