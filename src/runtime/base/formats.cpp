#include "base/formats.hpp"

namespace lacquer {
namespace {

using enum FormatKind;

// The GL enums are numbers, so that the parts which need no GL can share the table.
constexpr auto table = std::to_array<FormatInfo>({
    {Format::R8, "r8", Normalized, 1, 8, 1, 0x8229, 0x1903, 0x1401, "r8", true},
    {Format::Rg8, "rg8", Normalized, 2, 8, 2, 0x822B, 0x8227, 0x1401, "rg8", true},
    {Format::Rgb8, "rgb8", Normalized, 3, 8, 4, 0x8051, 0x1907, 0x1401, "", true},
    {Format::Rgba8, "rgba8", Normalized, 4, 8, 4, 0x8058, 0x1908, 0x1401, "rgba8", true},
    {Format::Srgb8Alpha8, "srgb8_alpha8", Srgb, 4, 8, 4, 0x8C43, 0x1908, 0x1401, "", true},
    {Format::R16, "r16", Normalized, 1, 16, 2, 0x822A, 0x1903, 0x1403, "r16", false},
    {Format::Rg16, "rg16", Normalized, 2, 16, 4, 0x822C, 0x8227, 0x1403, "rg16", false},
    {Format::Rgba16, "rgba16", Normalized, 4, 16, 8, 0x805B, 0x1908, 0x1403, "rgba16", false},
    {Format::Rgb10A2, "rgb10_a2", Normalized, 4, 10, 4, 0x8059, 0x1908, 0x8368, "rgb10_a2", true},
    {Format::R16F, "r16f", Float, 1, 16, 2, 0x822D, 0x1903, 0x1406, "r16f", true},
    {Format::Rg16F, "rg16f", Float, 2, 16, 4, 0x822F, 0x8227, 0x1406, "rg16f", true},
    {Format::Rgb16F, "rgb16f", Float, 3, 16, 8, 0x881B, 0x1907, 0x1406, "", false},
    {Format::Rgba16F, "rgba16f", Float, 4, 16, 8, 0x881A, 0x1908, 0x1406, "rgba16f", true},
    {Format::R32F, "r32f", Float, 1, 32, 4, 0x822E, 0x1903, 0x1406, "r32f", true},
    {Format::Rg32F, "rg32f", Float, 2, 32, 8, 0x8230, 0x8227, 0x1406, "rg32f", true},
    {Format::Rgb32F, "rgb32f", Float, 3, 32, 16, 0x8815, 0x1907, 0x1406, "", false},
    {Format::Rgba32F, "rgba32f", Float, 4, 32, 16, 0x8814, 0x1908, 0x1406, "rgba32f", true},
    {Format::R11G11B10F, "r11g11b10f", UnsignedFloat, 3, 11, 4, 0x8C3A, 0x1907, 0x1406, "r11f_g11f_b10f", true},
    {Format::R8UI, "r8ui", Uint, 1, 8, 1, 0x8232, 0x8D94, 0x1401, "r8ui", true},
    {Format::Rg8UI, "rg8ui", Uint, 2, 8, 2, 0x8238, 0x8228, 0x1401, "rg8ui", true},
    {Format::Rgba8UI, "rgba8ui", Uint, 4, 8, 4, 0x8D7C, 0x8D99, 0x1401, "rgba8ui", true},
    {Format::R16UI, "r16ui", Uint, 1, 16, 2, 0x8234, 0x8D94, 0x1403, "r16ui", true},
    {Format::Rg16UI, "rg16ui", Uint, 2, 16, 4, 0x823A, 0x8228, 0x1403, "rg16ui", true},
    {Format::Rgba16UI, "rgba16ui", Uint, 4, 16, 8, 0x8D76, 0x8D99, 0x1403, "rgba16ui", true},
    {Format::R32UI, "r32ui", Uint, 1, 32, 4, 0x8236, 0x8D94, 0x1405, "r32ui", true},
    {Format::Rg32UI, "rg32ui", Uint, 2, 32, 8, 0x823C, 0x8228, 0x1405, "rg32ui", true},
    {Format::Rgba32UI, "rgba32ui", Uint, 4, 32, 16, 0x8D70, 0x8D99, 0x1405, "rgba32ui", true},
    {Format::R8I, "r8i", Int, 1, 8, 1, 0x8231, 0x8D94, 0x1400, "r8i", true},
    {Format::Rg8I, "rg8i", Int, 2, 8, 2, 0x8237, 0x8228, 0x1400, "rg8i", true},
    {Format::Rgba8I, "rgba8i", Int, 4, 8, 4, 0x8D8E, 0x8D99, 0x1400, "rgba8i", true},
    {Format::R16I, "r16i", Int, 1, 16, 2, 0x8233, 0x8D94, 0x1402, "r16i", true},
    {Format::Rg16I, "rg16i", Int, 2, 16, 4, 0x8239, 0x8228, 0x1402, "rg16i", true},
    {Format::Rgba16I, "rgba16i", Int, 4, 16, 8, 0x8D88, 0x8D99, 0x1402, "rgba16i", true},
    {Format::R32I, "r32i", Int, 1, 32, 4, 0x8235, 0x8D94, 0x1404, "r32i", true},
    {Format::Rg32I, "rg32i", Int, 2, 32, 8, 0x823B, 0x8228, 0x1404, "rg32i", true},
    {Format::Rgba32I, "rgba32i", Int, 4, 32, 16, 0x8D82, 0x8D99, 0x1404, "rgba32i", true},
    {Format::Depth16, "depth16", Depth, 1, 16, 2, 0x81A5, 0x1902, 0x1403, "", true},
    {Format::Depth24, "depth24", Depth, 1, 24, 4, 0x81A6, 0x1902, 0x1405, "", true},
    {Format::Depth32F, "depth32f", Depth, 1, 32, 4, 0x8CAC, 0x1902, 0x1406, "", true},
    {Format::Depth24Stencil8, "depth24_stencil8", DepthStencil, 1, 24, 4, 0x88F0, 0x84F9, 0x84FA, "", true},
    {Format::Depth32FStencil8, "depth32f_stencil8", DepthStencil, 1, 32, 8, 0x8CAD, 0x84F9, 0x8DAD, "", true},
});

constexpr bool inEnumOrder() {
    for (std::size_t row = 0; row < table.size(); ++row)
        if (table[row].format != static_cast<Format>(row)) return false;
    return true;
}
static_assert(inEnumOrder());

} // namespace

std::span<const FormatInfo> allFormats() { return table; }

std::string_view formatName(Format format) { return info(format).name; }

} // namespace lacquer
