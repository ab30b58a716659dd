#pragma once

// What the planner tells the specialiser of a chain, and what it gets back. It is all plain data, so that the one can
// be the key under which the other is kept on disk.

#include "flat/costs.hpp"
#include "shader/analysis.hpp"

#include <optional>

namespace lacquer::flat {

/// One value of the plan.
struct Image {
    Extent size{};
    Format format = Format::Rgba16F;
    int levels = 1;
    /// Something reads it that is no step of the chain, so all its channels count.
    bool readElsewhere = false;
    std::optional<ImageId> firstLevel{}; ///< If it is the mip chain of another image.
};

struct Read {
    ImageId image{};
    Sampling sampling{};
    shader::Access access = shader::Access::Anywhere;
};

/// A quad with a fragment shader.
struct Step {
    enum class Pixels : std::uint8_t {
        Replaced, ///< Its targets hold just what the shader gives, wherever it is drawn.
        Merged,   ///< With what they held, or they may hold something else in some frames.
    };

    std::shared_ptr<const shader::Module> module{};
    std::shared_ptr<const shader::Module> vertex{};
    // These two list the fragment shader's, then the vertex shader's.
    std::vector<Read> reads{};
    std::vector<std::optional<std::vector<double>>> uniforms{}; ///< The numbers of those that stay put.
    std::vector<ImageId> writes{};
    Pixels pixels = Pixels::Replaced;
};

/// What the tables may take.
struct TableMemory {
    std::size_t spareBytes = 0;
    bool takesDroppedImages = false; ///< Also the bytes of the images that specialising leaves unread.
};

struct Chain {
    Table<ImageId, Image> images{};
    std::vector<Step> steps{}; ///< In the order in which they run.
    Costs costs{};
    TableMemory memory{};
    int samplers = 16;
    int drawBuffers = 8;
    int side = limits::side;
    bool borders = true; ///< The device has that wrap mode.
};

/// A pass of flat code.
struct Draw {
    std::shared_ptr<const shader::Module> module{};
    std::vector<Read> reads{};
    std::vector<int> uniforms{}; ///< Positions among the step's.
    std::vector<ImageId> writes{};
    std::string rate{}; ///< For a table: "column", "source texel" and so on.
};

struct Outcome {
    enum class Kind : std::uint8_t {
        LeftAlone,     ///< It would amplify any change in its last bits.
        Constants,     ///< It cannot be flattened, but its uniforms can become constants.
        FlatAtCorners, ///< It is flat, but still needs its vertex shader, or its `uv`, from a real quad.
        Flat,
    };
    Kind kind = Kind::Constants;
    std::vector<Draw> draws{}; ///< Its tables, then the step itself.
    std::string why{};         ///< Unless it is `Flat`: what kept it from that.
};

struct Specialised {
    std::vector<Outcome> outcomes{}; ///< For each step.
    std::vector<Image> tables{};     ///< Their ids follow those of the chain's images.
};

[[nodiscard]] Specialised specialise(const Chain& chain);

} // namespace lacquer::flat
