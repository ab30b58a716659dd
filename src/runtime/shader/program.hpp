#pragma once

#include "base/formats.hpp"
#include "shader/unit.hpp"

namespace lacquer::shader {

enum class Conversion : std::uint8_t { None, ToLinear, ToSrgb };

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
};

/// One step inside a program.
struct UnitSpec {
    enum class Op : std::uint8_t { Shader, Copy, Fill };
    Op op = Op::Shader;
    std::shared_ptr<const Module> module{};
    std::shared_ptr<const Module> vertex{}; ///< Run for each pixel, unless the program has `ownVertices`.
    Conversion conversion = Conversion::None;
    std::vector<Source> sources{}; ///< For each sampler of `module`, then of `vertex`; or what a copy reads.
    std::vector<ResultSpec> results{};
    Blend blend{}; ///< Done by the program only if the results have bases.
    unsigned channels = allChannels;
    bool switched = false; ///< A bool uniform, before its others, says if it runs or leaves its bases as they are.
};

struct TextureSpec {
    SamplerType type{};
    int samples = 1;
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
    bool ownVertices = false;      ///< The last unit's vertex shader draws the quad's four corners.
    bool readsTarget = false;
    bool rectangle = false; ///< The quad covers only part of the target.
    bool reversedDepth = false;

    [[nodiscard]] std::string key() const;
};

struct UniformDecl {
    std::string name;
    Shape shape;
};

/// Every quad program begins with these uniforms. The units' follow: the module's, then the vertex shader's.
enum PassUniform : std::uint8_t {
    OriginUniform, ///< ivec2: where the target's corner lies in the framebuffer.
    SizeUniform,   ///< ivec2: the target's size.
    QuadUniform,   ///< vec4: the rectangle of the target that `uv` spans.
    ClipUniform,   ///< ivec4: the corners of the part of the target that a dispatch covers.
    PassUniformCount,
};

inline constexpr std::array<int, 2> dispatchGroup{16, 16};

struct ProgramText {
    std::vector<std::pair<Stage, std::string>> stages;
    std::vector<std::string> samplers;
    std::vector<UniformDecl> uniforms;
};

/// Throws Error if the dialect cannot express one of the modules.
[[nodiscard]] ProgramText generate(const ProgramSpec& spec, Dialect dialect);

/// Why the dialect cannot run the module, or nothing if it can.
[[nodiscard]] std::string whyUnsupported(const Module& module, Dialect dialect,
                                         const std::set<std::string>& extensions);

} // namespace lacquer::shader
