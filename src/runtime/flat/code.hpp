#pragma once

// **Flat code** is a quad's shader for one size and one set of params: a list of operations on single numbers, with no
// loop, branch, vector or variable. docs/specialising.md follows a shader through the passes that work on it.

#include "base/table.hpp"
#include "shader/module.hpp"
#include "shader/pixel_code.hpp"

#include <glm/vec2.hpp>

namespace lacquer::flat {

using shader::Scalar;

/// Thrown at whatever flat code cannot say.
struct NotFlat {
    const char* why = "it uses an operation that flat code lacks";
};

/// A node of one Code.
enum class Ref : int { None = -1 };

enum class Op : std::uint8_t {
    Constant, ///< `number`.
    Uniform,  ///< Scalar `number` of the step's uniform `which`.
    Pixel,    ///< The pixel's column, or its row if `which` is 1, as a whole float.
    Input,    ///< Scalar `number` of the shader's input `which`, as the rasteriser gives it.
    Varying,  ///< The same, but its operands are what it is at the quad's four corners.
    Pinned,   ///< Its operand, which rounding decides. So it is computed once, and nothing is assumed of it.

    // The taps of texture `which`. Only a `Channel` can have one as its operand.
    Sample,     ///< At (u, v).
    SampleBias, ///< At (u, v), with a bias.
    SampleLod,  ///< At (u, v), in a level.
    Fetch,      ///< As texelFetch: a column, a row and a level.
    Texel,      ///< One texel: a column and a row, both whole floats, each plus its `offset`. The wrap mode applies.
    Channel,    ///< Channel `which` of a tap.

    // As in GLSL, on operands of the node's own type, unless they compare or convert.
    // clang-format off
    Select, Convert, Negate, Add, Subtract, Multiply, Divide, Mod, Remainder,
    Less, LessEqual, Equal, NotEqual, IsNan, IsInf, Not, And, Or,
    BitNot, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
    Abs, Sign, Floor, Ceil, Trunc, Round, RoundEven, Fract, Min, Max, Clamp, Mix, Step, Smoothstep,
    Sqrt, InverseSqrt, Pow, Exp, Exp2, Log, Log2,
    Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh,
    DerivativeX, DerivativeY, Fwidth,
    // clang-format on
};

[[nodiscard]] inline bool isTap(Op op) { return op >= Op::Sample && op <= Op::Texel; }
[[nodiscard]] inline bool isDerivative(Op op) { return op >= Op::DerivativeX; }
[[nodiscard]] inline bool commutes(Op op) {
    return op == Op::Add || op == Op::Multiply || op == Op::Equal || op == Op::NotEqual || op == Op::And ||
           op == Op::Or;
}

struct Node {
    Op op = Op::Constant;
    Scalar type = Scalar::Float;
    std::array<Ref, 4> in{Ref::None, Ref::None, Ref::None, Ref::None};
    double number = 0;
    int which = 0;
    glm::ivec2 offset{0};

    [[nodiscard]] std::span<const Ref> operands() const { return {in.begin(), std::ranges::find(in, Ref::None)}; }
    bool operator==(const Node&) const = default;
};

/// The pixels that one step or table writes and others read. It is a position in `Chain::images`, or else a table.
enum class ImageId : int {};

/// An image, and how it is sampled.
struct Texture {
    ImageId image{};
    Extent size{};
    Format format = Format::Rgba32F;
    int levels = 1;
    Sampling sampling{};

    [[nodiscard]] Wrap wrap(int axis) const { return axis == 0 ? sampling.wrapX : sampling.wrapY; }
    [[nodiscard]] Scalar scalar() const { return shader::scalarOf(format); }
    [[nodiscard]] bool hasBorder() const { return wrap(0) == Wrap::Border || wrap(1) == Wrap::Border; }
    bool operator==(const Texture&) const = default;
};

[[nodiscard]] inline int sideOf(Extent size, int axis) { return axis == 0 ? size.width : size.height; }

/// Where the corners of a `Varying` lie.
struct Quad {
    glm::dvec2 first{0}; ///< In pixels.
    glm::dvec2 last{0};
    /// Each pixel takes its varyings this far from its centre, as a share of the quad. It is a few units in the last
    /// place, which keeps coordinates off the edges of texels.
    double nudge = 0;
};

struct Code {
    Table<Ref, Node> nodes{}; ///< Each after its operands. No two are equal, and all lead to a result.
    std::vector<Texture> textures{};
    std::vector<Ref> outputs{}; ///< Four for each target.
    Ref discards = Ref::None;
    Extent size{};
    Quad quad{};

    const Node& operator[](Ref ref) const { return nodes[ref]; }
    [[nodiscard]] double pixels() const { return 1.0 * size.width * size.height; }
    /// Its value depends on the neighbouring pixels, through a derivative or the choice of a mip level.
    [[nodiscard]] bool seesNeighbours(const Node& node) const {
        const bool choosesLevel = node.op == Op::Sample || node.op == Op::SampleBias;
        return isDerivative(node.op) || (choosesLevel && textures[node.which].levels > 1);
    }
    [[nodiscard]] bool has(Op op) const { return std::ranges::count(nodes, op, &Node::op) > 0; }
};

// What a node's value can depend on, as the bits of a mask.
inline constexpr unsigned onColumn = 1;
inline constexpr unsigned onRow = 2;
inline constexpr unsigned onUniforms = 4;
inline constexpr unsigned onTextures = 8;
inline constexpr unsigned onThisDraw = 16; ///< Another pass could not compute the same.
[[nodiscard]] inline unsigned onAxis(int axis) { return axis == 0 ? onColumn : onRow; }
[[nodiscard]] Table<Ref, unsigned> dependencies(const Code& code);

} // namespace lacquer::flat
