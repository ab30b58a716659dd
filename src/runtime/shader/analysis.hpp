#pragma once

#include "shader/module.hpp"

#include <compare>

namespace lacquer::shader {

/// Where a shader reads one of its samplers.
enum class Access : std::uint8_t { OwnPixel, TexelCentres, Anywhere };

/// What a uniform is known to hold.
enum class Meaning : std::uint8_t { Unknown, Resolution, TexelSize };

/// Lists of samplers and uniforms hold the fragment shader's, then the vertex shader's.
struct Assumptions {
    std::vector<bool> sameSize; ///< For each sampler: its texture is plain 2D, and as large as the target.
    std::vector<Meaning> uniforms;
    auto operator<=>(const Assumptions&) const = default;
};

struct Analysis {
    std::vector<Access> access; ///< For each sampler.
    /// There is no vertex shader, or it leaves the quad in place and gives the same when run for each pixel.
    bool plainQuad = true;
    /// For each sampler: its coordinates are linear across the quad, so no texel decides which mip level it reads.
    std::vector<bool> linearTaps{};
};

/// Whatever cannot be proved is `Anywhere`. `vertex` may be null.
[[nodiscard]] Analysis analyse(const Module& fragment, const Module* vertex, const Assumptions& assumptions);

} // namespace lacquer::shader
