#pragma once

#include "base/formats.hpp"
#include "shader/unit.hpp"

#include <lacquer/view.hpp>

#include <variant>

namespace lacquer::shader {

enum class Conversion : std::uint8_t { None, ToLinear, ToSrgb };

/// How a copy makes a pixel.
enum class Copying : std::uint8_t {
    OneTap,
    Mean,        ///< Of the texels under a box that is a pixel or a texel wide, whichever is wider.
    MeanByAlpha, ///< The same, with colour weighted by alpha.
    FirstSample, ///< Of a multisampled texture, in place of their mean.
    Changes,     ///< One tap of its first source. It discards where the second source is the same.
};

/// Where a unit gets one of the values that it reads.
struct Source {
    enum class Kind : std::uint8_t {
        None,
        Sampled, ///< From texture `index`, as the shader asks.
        Fetched, ///< From texture `index`, at the pixel's own place.
        Target,  ///< From the pixel that the pass is about to replace.
        Result,  ///< From result `output` of the earlier unit `index`.
    };
    Kind kind = Kind::None;
    int index = 0;
    int output = 0;
    bool sameSize = false; ///< As the pass.
};

struct ResultSpec {
    Format format = Format::Rgba16F;
    /// The earlier value, if the program itself is to blend, mask and discard over it.
    Source base{};
    // For a compute shader's image, these are as for a texture.
    bool partial = false;
    int slot = 0;
};

/// One step inside a program.
struct UnitSpec {
    enum class Op : std::uint8_t { Shader, Copy, Fill };
    Op op = Op::Shader;
    std::shared_ptr<const Module> module{};
    std::shared_ptr<const Module> vertex{}; ///< Run for each pixel, unless the program has `ownVertices`.
    Conversion conversion = Conversion::None;
    Copying copying = Copying::OneTap;
    std::vector<Source> sources{}; ///< For each sampler of `module`, then of `vertex`; or what a copy reads.
    std::vector<ResultSpec> results{};
    Blend blend{}; ///< Done by the program only if the results have bases.
    unsigned channels = allChannels;
    bool switched = false; ///< A bool uniform says if it runs or leaves its bases as they are.
};

struct TextureSpec {
    SamplerType type{};
    int samples = 1;
    bool partial = false; ///< The picture fills only a corner of it, whose size is a uniform.
    int slot = 0;         ///< A block's binding point, among those of its kind.
};

/// Everything that decides the text of a pass's program. It holds no size, so a resize compiles nothing.
struct ProgramSpec {
    enum class Kind : std::uint8_t {
        Draw,
        Dispatch, ///< Quad steps, as a compute shader.
        Compute,  ///< An author's compute shader.
    };
    Kind kind = Kind::Draw;
    std::vector<TextureSpec> textures{}; ///< Texture n is on unit n.
    std::vector<UnitSpec> units{};
    std::vector<Source> outputs{}; ///< Results, by colour attachment or image unit.
    bool ownVertices = false;      ///< Vertex shaders run on the quad's four corners: all, or the last unit's.
    bool readsTarget = false;
    bool rectangle = false; ///< The quad covers only part of the target.
    bool reversedDepth = false;
    Display display{}; ///< Its one output is linear light, to be encoded for this.
};

/// The uniforms that every program has.
enum class PassUniform : std::uint8_t {
    Origin, ///< ivec2: where the target's corner lies in the framebuffer.
    Size,   ///< ivec2: the target's size.
    Quad,   ///< vec4: the rectangle of the target that `uv` spans.
    Clip,   ///< ivec4: the corners of the part of the target that a dispatch covers.
};

struct UnitUniform {
    int unit = 0;
    /// Among those of its module, then of its vertex shader; for a fill, 0 is its colour. With none, its switch.
    std::optional<std::size_t> uniform{};
};

/// The `SamplerBinding::used` of a texture, or of a compute shader's image.
struct UsedUniform {
    enum class Of : std::uint8_t { Texture, Image };
    Of of = Of::Texture;
    int index = 0;
};

using UniformRole = std::variant<PassUniform, UnitUniform, UsedUniform>;

/// One row of a program's table of uniforms.
struct UniformDecl {
    std::string name;
    Shape shape;
    UniformRole source;
};

inline constexpr std::array<int, 2> dispatchGroup{16, 16};

struct ProgramText {
    std::vector<std::pair<Stage, std::string>> stages;
    std::vector<std::string> samplers;
    std::vector<std::pair<std::string, int>> uniformBlocks; ///< With their binding points.
    std::vector<UniformDecl> uniforms;
};

/// Whether all its vertex shaders fit into a real vertex stage. Their outputs are then the rasteriser's to the last
/// bit, as when nothing is fused, which matters to noise and to taps on a texel's edge.
[[nodiscard]] bool hadBetterDrawCorners(const ProgramSpec& spec);

/// Throws Error if the dialect cannot express one of the modules.
[[nodiscard]] ProgramText generate(const ProgramSpec& spec, Dialect dialect, const Translator& translator);

/// The module as a whole shader, to find out whether the dialect has all that it needs. Throws Error as `generate`
/// does.
[[nodiscard]] Translation standalone(const Module& module, Dialect dialect, const Translator& translator);

} // namespace lacquer::shader
