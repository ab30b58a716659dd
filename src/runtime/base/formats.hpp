#pragma once

#include <lacquer/types.hpp>

#include <array>
#include <span>

namespace lacquer {

/// A mask of channels has a bit for each, from red upward.
inline constexpr unsigned colorChannels = 0b0111;
inline constexpr unsigned allChannels = 0b1111;

enum class FormatKind : std::uint8_t { Normalized, Srgb, Float, UnsignedFloat, Uint, Int, Depth, DepthStencil };

/// All that the parser, the planner, the fuser and the pool know of a pixel format.
struct FormatInfo {
    Format format;
    std::string_view name;
    FormatKind kind;
    int channels;
    int bits;  ///< Of its first channel.
    int bytes; ///< Of a texel, as devices store it.
    unsigned glInternal;
    unsigned glLayout;
    unsigned glType;
    std::string_view imageLayout; ///< Its qualifier as a GLSL image, if it can be one.
    bool onEs;                    ///< OpenGL ES 3.0 with EXT_color_buffer_float can draw into it.

    [[nodiscard]] bool isDepth() const { return kind == FormatKind::Depth || hasStencil(); }
    [[nodiscard]] bool hasStencil() const { return kind == FormatKind::DepthStencil; }
    [[nodiscard]] bool isInteger() const { return kind == FormatKind::Uint || kind == FormatKind::Int; }
    [[nodiscard]] bool isNormalized() const { return kind == FormatKind::Normalized || kind == FormatKind::Srgb; }
    [[nodiscard]] int alphaBits() const { return format == Format::Rgb10A2 ? 2 : bits; }
};

[[nodiscard]] std::span<const FormatInfo> allFormats();
[[nodiscard]] inline const FormatInfo& info(Format format) { return allFormats()[static_cast<std::size_t>(format)]; }

/// What a shader gets from a texture that stores `space`. The hardware decodes an sRGB format.
[[nodiscard]] inline Space sampledSpace(Format format, Space space) {
    return info(format).kind == FormatKind::Srgb && space == Space::Srgb ? Space::Linear : space;
}

} // namespace lacquer
