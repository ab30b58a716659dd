#pragma once

// A shader as one part of a larger program.

#include "shader/module.hpp"

#include <functional>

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

/// A module's GLSL in one dialect, with blanks for all that a program decides. So a pack can hold it, and the runtime
/// needs no translator. A blank is `@` and a word; `k` counts the module's samplers or images:
///
///     @samplerk, @discard         what the program has for them
///     @declareID(declaration)     of a uniform, which the program may declare itself, or make a constant
///     @ownk(tap)                  a tap, which needs no texture if the program has the value
///     @sizek(query)               the size of level 0; `@ownSizek` is that of any level
///     @slotk, @imageSlotk         the binding point of a block or an image
///     @usedk, @imageUsedk         a `SamplerBinding::used`, or nothing. `@usedByID` is that of a function's parameter
///     @at(used, place[, offset])  where a tap lies in a texture that is only partly used. `@atProj` is for
///     `textureProj`
///     @extent(used, query)        the size of that part
///     @with(argument)             one more parameter or argument, which passes a `used` along with its sampler
///
/// Any other word is a name, and gets the unit's prefix. The block of sampler `k` is `@blockk`.
struct Translation {
    std::string code{};
    std::vector<std::string> extensions{};
};

/// Throws Error if the dialect cannot express the module.
using Translator = std::function<std::shared_ptr<const Translation>(const Module&, Dialect)>;

/// What stands in for one of a module's samplers or images.
struct SamplerBinding {
    std::string texture{}; ///< A sampler that the program declares.
    std::string value{};   ///< Or else, a vec4 that holds all that the shader reads of it.
    std::string size{};    ///< An ivec2 that is its size, if one is at hand.
    /// If the picture fills only a corner of its texture, a vec4: the picture's size, and 1 over the texture's.
    std::string used{};
    int slot = 0;
};

struct UnitOptions {
    std::string prefix;
    std::vector<SamplerBinding> samplers{};
    std::vector<SamplerBinding> images{};
    std::set<Id> declared{};    ///< Uniforms that the program declares itself.
    bool discardToFlag = false; ///< `discard` sets `<prefix>discarded` and returns.
};

/// The blanks of a module that has a `body`, and so needs no translator.
[[nodiscard]] Translation translateBody(const Module& module);

/// The code with its blanks filled in. Its entry point is `<prefix>main()`, and all else `<prefix><id>`. The program
/// must declare, as globals, its ports and the `<prefix>fragCoord` or `<prefix>position` that it uses; and if any
/// binding has a `used`, the `partialFunctions`.
[[nodiscard]] std::string fillBlanks(std::string_view code, const Module& module, const UnitOptions& options);

} // namespace lacquer::shader
