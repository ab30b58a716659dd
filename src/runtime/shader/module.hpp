#pragma once

#include <lacquer/compositor.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>

namespace lacquer::shader {

enum class Stage : std::uint8_t { Vertex, Fragment, Compute };
enum class Scalar : std::uint8_t { Float, Int, Uint, Bool };

using Spirv = std::vector<std::uint32_t>;
/// A SPIR-V result id. Generated GLSL names everything by these, so no name of an author's reaches it.
using Id = std::uint32_t;

/// A scalar, vector or matrix, or an array of them.
struct Shape {
    Scalar scalar = Scalar::Float;
    int rows = 1;
    int columns = 1;
    int length = 0; ///< 0 if it is no array.

    [[nodiscard]] std::size_t count() const { return std::size_t{1} * rows * columns * std::max(length, 1); }
    /// As in GLSL: "vec3", "float[4]".
    [[nodiscard]] std::string name() const;
    bool operator==(const Shape&) const = default;
};

/// A plain uniform, or one member of a struct uniform.
struct Uniform {
    std::string name; ///< As the author writes it: "gain", "lights[1].color".
    Id id = 0;
    std::string member{}; ///< What follows the variable's name in generated GLSL.
    Shape shape{};
    std::vector<double> initial{};
};

/// How a shader declares a buffer.
enum class Block : std::uint8_t { None, Uniform, Storage, Counters };

/// A scalar, vector or matrix in a block, or an array of them. Its place and strides are in bytes.
struct BlockMember {
    std::string name; ///< As a uniform's.
    Shape shape{};
    std::uint32_t offset = 0;
    std::uint32_t arrayStride = 0;
    std::uint32_t matrixStride = 0;
    bool rowMajor = false;
    bool used = true; ///< The shader reads it, or the array or struct that holds it.
};

struct BlockLayout {
    std::vector<BlockMember> members{}; ///< None if it has too many for params to fill, or arrays of arrays.
    std::string tail{};                 ///< A last member that is an array of no size. It is listed with one element.
    std::uint32_t tailStride = 0;
};

/// Of a sampler, or of a block that is only read.
struct SamplerType {
    TextureKind kind = TextureKind::Flat;
    Scalar scalar = Scalar::Float;
    bool multisampled = false;
    bool shadow = false;
    Block block = Block::None;
    std::uint32_t bytes = 0; ///< The fewest that a block needs.

    [[nodiscard]] std::string name() const;
    bool operator==(const SamplerType&) const = default;
};

struct Sampler {
    std::string name;
    Id id = 0;
    SamplerType type{};
    BlockLayout layout{};
};

/// What a compute shader writes: an image, a storage block, or the counters of one binding.
struct StorageImage {
    std::string name;
    std::vector<Id> variables{};
    SamplerType type{};
    std::string layout{}; ///< Its format qualifier, if it has one.
};

/// An `in` or `out` variable.
struct Port {
    std::string name;
    Id id = 0;
    Shape shape{};
    std::string interpolation{}; ///< "flat ", "noperspective " or nothing.
    int location = -1;           ///< If it states one.

    /// Whether an input can take its value from this output: whole, or the first components of a vector.
    [[nodiscard]] bool fits(const Port& input) const {
        const Shape vector{shape.scalar, std::min(shape.rows, input.shape.rows)};
        return shape == input.shape || (input.shape == vector && shape.columns == 1 && shape.length == 0);
    }
};

/// Which of a vertex shader's `outputs` feeds the input: that at its location, else that of its name, else -1.
[[nodiscard]] inline int outputFor(const Port& input, std::span<const Port> outputs) {
    auto found = std::ranges::find(outputs, input.location, &Port::location);
    if (input.location < 0 || found == outputs.end() || !found->fits(input))
        found = std::ranges::find(outputs, input.name, &Port::name);
    return found == outputs.end() ? -1 : static_cast<int>(found - outputs.begin());
}

/// One colour that a fragment shader writes.
struct Output {
    std::size_t port = 0;
    int element = -1; ///< In an array.
};

/// One shader file, compiled and described. The lists hold only what it uses, unless they say otherwise.
struct Module {
    std::string file;
    Stage stage = Stage::Fragment;
    int version = 330;
    bool asksForExtensions = false;
    Spirv spirv;
    std::uint64_t hash = 0;
    std::size_t instructions = 0;

    /// If it is specialised, it may have these GLSL statements instead of SPIR-V, with blanks as in a `Translation`.
    std::string body;

    std::vector<Uniform> uniforms;
    std::vector<Uniform> constants; ///< Uniforms that it is specialised for. They hold their `initial` numbers.
    std::vector<Sampler> samplers;
    std::vector<Uniform> unusedUniforms;
    std::vector<Sampler> unusedSamplers;
    std::vector<StorageImage> images; ///< All images, then blocks, then counters, each by their bindings.
    std::vector<Port> inputs;
    std::vector<Port> ports;     ///< Every `out`.
    std::vector<Output> outputs; ///< In the order of their locations.
    bool openOutputs = false;    ///< It writes gl_FragData, which has as many outputs as the step has targets.
    std::array<int, 3> groupSize{1, 1, 1};

    bool inlined = false; ///< It is one function, which is what every proof needs.
    int alphaFrom = -1;   ///< The sampler whose alpha is, unchanged, that of its one output.
    bool discards = false;
    bool writesDepth = false;
    bool derivatives = false;
    bool seesFootprints = false; ///< It gathers, or asks for a level of detail, so no tap of its can be moved.
    bool bias = false;
    bool loops = false;
    bool rasterState = false; ///< It uses a built-in variable that only a real draw has, such as gl_SampleID.

    /// Any device of that version of GLSL has all that it needs.
    [[nodiscard]] bool fits(int deviceVersion, bool es) const {
        return !es && version <= deviceVersion && !asksForExtensions;
    }
    /// How many of its samplers are blocks.
    [[nodiscard]] int blocks() const {
        return static_cast<int>(
            std::ranges::count_if(samplers, [](const Sampler& each) { return each.type.block != Block::None; }));
    }
};

} // namespace lacquer::shader
