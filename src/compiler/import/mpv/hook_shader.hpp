#pragma once

// A pass's GLSL, with what mpv would have put around it.

#include "import/mpv/hook_file.hpp"

namespace lacquer::importing::mpv {

/// A plane or a saved texture. Its sampler is `NAME_raw`.
struct BoundTexture {
    std::string name;
    bool isHooked = false;
    bool hasOffset = false; ///< The step sets the uniform `NAME_off`.
};

/// A param of one of the files, and the name that it has in the compositor.
struct NamedParam {
    const Param* param = nullptr;
    std::string name{};
};

/// What a pass can name.
struct Surroundings {
    std::vector<BoundTexture> textures{};
    std::vector<const Lut*> luts{}; ///< Each has a sampler of its own name.
    std::span<const NamedParam> params{};
    /// The compositor's constant params, of all the files. They reach each of its shaders as macros.
    Names constants{};
};

struct HookShader {
    std::string code{};
    /// Which of `input_size` and `target_size` it declares.
    Names sizeUniforms{};
    /// From a uniform to its param, where their names differ.
    std::map<std::string, std::string> renamedParams{};
};

/// The names that a shader declares for itself, and that a param must therefore not have.
[[nodiscard]] Words reservedNames();

/// `lineDirective` goes just before the pass's own text.
[[nodiscard]] HookShader shaderOf(const Pass& pass, const Surroundings& around, const std::string& lineDirective);

} // namespace lacquer::importing::mpv
