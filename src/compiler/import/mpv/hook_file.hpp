#pragma once

// What a file of `//!` blocks says. The syntax is that of libplacebo's docs/custom-shaders.md.

#include "import/bundle.hpp"
#include "import/mpv/rpn.hpp"

#include <array>

namespace lacquer::importing::mpv {

/// What a `//!COMPUTE` line says.
struct Tiling {
    Extent block;   ///< The pixels that one work group writes.
    Extent threads; ///< The size of a work group.
};

/// In all its names of textures, MAINPRESUB has become MAIN.
struct Pass {
    Location where{};
    std::string description{};
    Names stages{};
    std::vector<Text> binds{};
    std::string save = "HOOKED";
    Rpn when{};
    std::array<Rpn, 2> size{parseRpn("HOOKED.w"), parseRpn("HOOKED.h")};
    std::array<double, 2> offset{};
    bool aligns = false; ///< `//!OFFSET ALIGN`.
    std::optional<Tiling> compute{};
    Text body{};
};

/// A `//!TEXTURE` block.
struct Lut {
    Text name{};
    std::vector<int> sides{1, 1}; ///< One for each dimension.
    Text format{};
    std::string filter = "nearest";
    std::string wrap = "clamp";
    Text hex{};
};

struct Param {
    enum class Form : std::uint8_t { Uniform, Constant, Macro };

    Text name{};
    std::string description{};
    std::string glslType{}; ///< "float", "int" or "uint".
    Form form = Form::Uniform;
    double initial = 0;
    std::optional<double> min{};
    std::optional<double> max{};
    std::vector<std::string> values{}; ///< Of an enum.
};

struct HookFile {
    std::vector<Pass> passes{};
    std::vector<Lut> luts{};
    std::vector<Param> params{};
};

/// `text` is normalised. Throws Error.
[[nodiscard]] HookFile parseHookFile(std::string_view text, const std::string& path);

/// A DDS file of floats, which gives a shader the texels that mpv would. Throws Error.
[[nodiscard]] std::string lutAsDds(const Lut& lut);

} // namespace lacquer::importing::mpv
