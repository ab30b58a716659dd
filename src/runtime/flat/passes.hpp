#pragma once

// The stages of `specialise`, in their order. Each is one file. docs/specialising.md has an example.

#include "flat/step.hpp"

namespace lacquer::flat {

/// The step as flat code, with its steady uniforms as constants. Its vertex shader is run at the quad's four corners.
/// Throws NotFlat.
[[nodiscard]] Code flattenStep(const Chain& chain, const Step& step);
/// Whether its quad covers every pixel. A vertex shader that flat code does not understand may not.
[[nodiscard]] bool covers(const Code& code);

/// Makes taps that never leave the first level of a mip chain read the image that it was made from.
[[nodiscard]] Code skipMipmaps(const Code& code, const Chain& chain);

/// The numbers that one channel of an image holds whatever the frame, if they depend on nothing but the column or the
/// row.
struct KnownChannel {
    int axis = 0;
    /// For each column or row, or one for all. It is empty if nothing is known, and NaN where rounding decides.
    std::vector<double> values{};
};
using KnownChannels = std::array<KnownChannel, 4>;
/// Replaces what taps read from such channels with constants.
[[nodiscard]] Code foldKnownChannels(Code code, const Table<ImageId, KnownChannels>& known);
[[nodiscard]] KnownChannels knownChannels(const Code& code, std::size_t output, Format format);

/// How much a shader's picture depends on the last bits of its arithmetic.
enum class Stability : std::uint8_t {
    Stable,
    OnEdges, ///< Many of its coordinates lie just where a value jumps, so the rasteriser's rounding decides.
    Noisy,   ///< It makes noise out of rounding, as a hash does.
};
enum class Varyings : std::uint8_t {
    Interpolated, ///< By a rasteriser, whose last bits are no one's to rely on.
    Exact,        ///< `uv`, which is the same on every device.
};
/// If the code is stable, it is also made safe to split between passes: it is nudged off edges (`Quad::nudge`), and
/// whatever still lies on one is pinned (`Op::Pinned`).
[[nodiscard]] Stability stabilise(Code& code, Varyings varyings);
/// Whether it would show that a sampler mixes 8-bit texels less exactly than a shader does, as a sharpener would.
[[nodiscard]] bool amplifiesFiltering(const Code& code);
/// A guess, for a shader that cannot be flattened.
[[nodiscard]] bool mayBeNoisy(const shader::Module& module);

/// Whether each axis is reversed.
using Mirroring = glm::bvec2;
/// How the code reads the image, if that is just at its own pixel as seen in a mirror.
[[nodiscard]] std::optional<Mirroring> mirroringOf(const Code& reader, ImageId image);
/// The code of the same picture in that mirror. It must not see its neighbours.
[[nodiscard]] Code mirrored(const Code& code, Mirroring mirroring);
/// Makes each tap of the image read the own pixel.
[[nodiscard]] Code readingOwnPixel(const Code& code, ImageId image);

/// Takes the factors that depend only on the row out of each sum of weighted taps.
[[nodiscard]] Code groupByRows(const Code& code);

/// Which bilinear taps become taps of single texels, which the shader mixes.
enum class Splitting : std::uint8_t { None, AlongOneAxis, All };
/// Turns each tap whose texel can be named into a `Texel`. Neighbouring taps share a column or row, with an offset.
[[nodiscard]] Code placeTaps(const Code& code, const Chain& chain, Splitting splitting);

/// Flat code that fills textures for later code to read.
struct TableCode {
    Code code;
    std::vector<std::pair<ImageId, Image>> images; ///< For each of its outputs.
    std::string rate;
};

struct Hoisted {
    std::vector<TableCode> tables; ///< Each before those that read it.
    Code code;
    double cost = 0; ///< Of a frame.

    [[nodiscard]] std::size_t bytes() const;
};

/// Moves each value to the lowest rate at which it changes, where the chain's costs say that this pays. The tables
/// take at most `spareBytes`, and are numbered from `firstImage`.
[[nodiscard]] Hoisted hoist(const Code& code, const Chain& chain, std::size_t spareBytes, ImageId firstImage);

/// Makes each `Varying` an `Input` again.
[[nodiscard]] Code withRealVaryings(const Code& code);
/// The code as a shader, and what to bind to it. The caller fills in what it writes. `proved` are reads whose access is
/// known from elsewhere.
[[nodiscard]] Draw print(const Code& code, const Step& step, const Costs& costs, std::span<const Read> proved = {});

} // namespace lacquer::flat
