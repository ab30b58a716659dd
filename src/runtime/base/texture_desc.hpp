#pragma once

#include <lacquer/types.hpp>

#include <string>
#include <tuple>

namespace lacquer {

struct TextureDesc {
    Extent size{};
    Format format = Format::Rgba16F;
    int samples = 1;
    TextureKind kind = TextureKind::Flat;
    int layers = 1;
    int levels = 1;

    [[nodiscard]] static TextureDesc of(const Texture& texture);
    /// A buffer of that many times 32 bits.
    [[nodiscard]] static TextureDesc ofWords(int count) { return {{count, 1}, Format::R32UI, 1, TextureKind::Buffer}; }
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] bool plain() const { return kind == TextureKind::Flat && levels == 1 && samples == 1; }
    [[nodiscard]] auto key() const {
        return std::tuple(size.width, size.height, format, samples, kind, layers, levels);
    }
    bool operator==(const TextureDesc&) const = default;
};

/// As "64x64 rgba8, 6 layers".
[[nodiscard]] std::string summary(const TextureDesc& desc);

[[nodiscard]] Extent levelSize(Extent size, int level);
/// Down to one texel.
[[nodiscard]] int levelCount(Extent size);

} // namespace lacquer
