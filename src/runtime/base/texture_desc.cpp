#include "base/texture_desc.hpp"

#include "base/formats.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <bit>

namespace lacquer {

TextureDesc TextureDesc::of(const Texture& texture) {
    return {texture.size, texture.format, texture.samples, texture.kind, texture.layers, texture.levels};
}

std::size_t TextureDesc::bytes() const {
    std::size_t texels = 0;
    for (int level = 0; level < levels; ++level)
        texels += std::size_t{1} * levelSize(size, level).width * levelSize(size, level).height;
    return texels * info(format).bytes * samples * layers;
}

std::string summary(const TextureDesc& desc) {
    if (desc.kind == TextureKind::Buffer) return counted(desc.bytes(), "byte");
    std::string text = sizeText(desc.size) + " " + std::string(formatName(desc.format));
    if (desc.samples > 1) text += ", " + counted(desc.samples, "sample");
    if (desc.kind != TextureKind::Flat)
        text += ", " + counted(desc.layers, desc.kind == TextureKind::Cube ? "face" : "layer");
    return desc.levels > 1 ? text + ", " + counted(desc.levels, "level") : text;
}

Extent levelSize(Extent size, int level) {
    return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

int levelCount(Extent size) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
}

} // namespace lacquer
