#pragma once

#include "shader/module.hpp"

namespace lacquer::shader {

/// The GLSL that a device speaks.
struct Dialect {
    int version = 330;
    bool es = false;
    /// How many components of uniforms a fragment shader had better get as flat varyings. llvmpipe checks the bounds
    /// of each component of a uniform for every eight pixels, which costs a sixth of a plain fill; a varying is free.
    int relayed = 0;
    bool operator==(const Dialect&) const = default;
};

/// What stands in for one of a module's samplers.
struct SamplerBinding {
    std::string texture{}; ///< A sampler that the program declares.
    std::string value{};   ///< Or else, a vec4 that holds all that the shader reads of it.
    std::string size{};    ///< An ivec2 that is its size, if one is at hand.
};

struct UnitOptions {
    std::string prefix;
    Dialect dialect{};
    std::vector<SamplerBinding> samplers{};
    std::set<Id> declared{};    ///< Uniforms that the program declares itself.
    bool discardToFlag = false; ///< `discard` sets `<prefix>discarded` and returns.
};

struct UnitText {
    std::string code;
    std::vector<std::string> extensions;
};

/// The module as part of a larger shader. Its entry point is `<prefix>main()`, and all else `<prefix><id>`. The
/// program must declare, as globals, its ports and the `<prefix>fragCoord` or `<prefix>position` that it uses.
/// Throws Error if the dialect cannot express it.
[[nodiscard]] UnitText emitUnit(const Module& module, const UnitOptions& options);

} // namespace lacquer::shader
