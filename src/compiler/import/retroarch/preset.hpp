#pragma once

// A .slangp file and those that it references, as plain data. Where libretro's SHADER_SPEC.md is silent, this follows
// RetroArch's glcore driver.

#include "import/bundle.hpp"

#include <array>

namespace lacquer::importing::retroarch {

/// How a texture is read.
struct SamplerState {
    bool linear = false;
    std::string_view wrap = "border"; ///< As the format names it.
    bool mipmaps = false;
};

/// One side of a pass's target.
struct Side {
    enum class Base : std::uint8_t { Source, Viewport, Absolute };
    Base base = Base::Source;
    double scale = 1; ///< Or pixels, if it is absolute.
    bool operator==(const Side&) const = default;
};

struct PresetPass {
    Text shader{}; ///< Its path, and the line that names it.
    std::string alias{};
    SamplerState source{};
    int frameCountMod = 0;
    std::optional<std::array<Side, 2>> size{};
    std::string_view format{}; ///< If the preset overrides the shader's.
};

struct PresetTexture {
    std::string name;
    Text file{}; ///< Empty if the preset names none.
    SamplerState sampler{};
};

struct Preset {
    std::vector<PresetPass> passes{};
    std::vector<PresetTexture> textures{};
    /// What each file gives for a key, with the one that counts last. A key that names a param overrides its default.
    std::map<std::string, std::vector<Text>, std::less<>> values{};
};

/// The preset of the bundle's request, whose file holds `text`. Throws Error.
[[nodiscard]] Preset readPreset(const std::string& text, Bundle& bundle);

/// RetroArch reads as much of a value as is a number, and goes on without one. So what is not read only gets a warning.
[[nodiscard]] std::optional<double> numberIn(const Text& value, Bundle& bundle);

/// Takes the number that `text` starts with off it, after any spaces, as C's `strtod` would.
[[nodiscard]] std::optional<double> takeNumber(std::string_view& text);
/// The text in the double quotes that `text` starts with, which need not be closed; without any, its first word.
[[nodiscard]] std::string_view unquoted(std::string_view text);

} // namespace lacquer::importing::retroarch
