#pragma once

#include "flat/code.hpp"

#include <optional>

namespace lacquer::flat {

/// How far a varying that a rasteriser has interpolated may be from its true value, as a share of the quad.
inline constexpr double interpolationError = 1.0 / (1 << 22);
/// Hardware keeps eight bits of a filter's weight, so it takes a smaller one for 0.
inline constexpr double negligibleWeight = 1.0 / 512;

/// How one run of flat code on the CPU departs from the exact result, and what it makes up.
struct Trial {
    enum class Precision : std::uint8_t { Single, Double };

    glm::dvec2 shift{0}; ///< Varyings are taken this much further along the quad than the code says.
    Precision precision = Precision::Single;
    double filterError = 0; ///< A tap that mixes 8-bit texels is off by up to this.
    double brightness = 1;  ///< Textures hold noise from 0 to this.
    double uniformUnit = 1; ///< Uniforms are 1 to 4 times this.
};

/// Runs flat code on the CPU, for a list of pixels.
class Evaluator {
public:
    Evaluator(const Code& code, std::vector<glm::ivec2> pixels, const Trial& trial);
    /// For each column, or with an `axis` of 1 for each row.
    [[nodiscard]] static Evaluator along(const Code& code, int axis, double shift = 0);

    /// The node's value at each pixel. Each is computed once, when it is first needed.
    [[nodiscard]] std::span<const double> operator()(Ref ref);

private:
    void compute(Ref ref);
    [[nodiscard]] double varying(const Node& node, std::size_t lane) const;
    [[nodiscard]] double channel(const Node& tap, int channel, std::size_t lane) const;
    [[nodiscard]] double leaf(const Node& node, std::size_t lane) const;

    const Code& code_;
    std::vector<glm::ivec2> pixels_;
    Trial trial_;
    Table<Ref, std::vector<double>> values_;
};

/// The values of the nodes that depend on nothing but the column, or on nothing but the row.
class Lines {
public:
    struct Values {
        int axis = 0;
        std::span<const double> values; ///< For each column or row.
    };

    explicit Lines(const Code& code);
    /// Nothing for any other node.
    [[nodiscard]] std::optional<Values> of(Ref ref);

private:
    Table<Ref, unsigned> dependencies_;
    std::array<Evaluator, 2> evaluators_;
};

} // namespace lacquer::flat
