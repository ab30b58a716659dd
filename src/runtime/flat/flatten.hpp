#pragma once

#include "flat/vectors.hpp"

namespace lacquer::flat {

/// What stands for a shader's uniforms, inputs and samplers, by their ids.
struct Givens {
    std::map<shader::Id, Scalars> variables{};
    std::map<shader::Id, Texture> textures{};
    Scalars fragCoord{};
};

struct Results {
    std::vector<Scalars> ports{}; ///< For each of the module's.
    Scalars position{};           ///< Of a vertex shader.
    Ref discards = Ref::None;
};

/// Runs a module, and adds to `builder` whatever it cannot work out at once. Loops are unrolled. Where a
/// branch is not known, both sides run, and each value that differs becomes a `Select`.
///
/// Throws NotFlat if a loop's length is not known, if the code grows too long, or if it uses what flat code lacks.
[[nodiscard]] Results flatten(const shader::Module& module, const Givens& givens, Builder& builder);

} // namespace lacquer::flat
