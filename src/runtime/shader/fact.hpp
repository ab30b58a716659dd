#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace lacquer::shader {

/// What is known of one number in a shader, for every pixel and every size of the target.
///
/// Along one axis, let p be the pixel's centre (0.5, 1.5, ...), N the target's side, and Z any whole number. A known
/// fact is a sum, over the powers -1, 0 and 1 of N, of `position * p + constant + step * Z`. So `uv.x` is p / N,
/// and a tap some whole texels away is (p + Z) / N. Sizes stay symbols, so a resize proves nothing anew.
class Fact {
public:
    /// How the number varies over the quad, which is what decides if a vertex shader can run for each pixel.
    enum class Degree : std::uint8_t { Uniform, Linear, Curved };

    /// Nothing has reached it yet: the identity of `either`.
    Fact() = default;
    [[nodiscard]] static Fact unknown(Degree degree);
    [[nodiscard]] static Fact whole(Degree degree);
    [[nodiscard]] static Fact constant(double value);
    [[nodiscard]] static Fact centre(int axis);
    [[nodiscard]] static Fact side(int axis);
    [[nodiscard]] static Fact uv(int axis) { return centre(axis) / side(axis); }

    friend Fact operator+(const Fact& a, const Fact& b);
    friend Fact operator*(const Fact& a, const Fact& b);
    friend Fact operator/(const Fact& a, const Fact& b);
    friend Fact operator-(const Fact& a, const Fact& b) { return a + constant(-1) * b; }
    /// One or the other.
    friend Fact either(const Fact& a, const Fact& b);
    friend Fact min(const Fact& a, const Fact& b);
    friend Fact max(const Fact& a, const Fact& b);
    [[nodiscard]] Fact floor() const;
    [[nodiscard]] Fact truncate() const;
    /// The same, knowing that it is a whole number.
    [[nodiscard]] Fact asWhole() const { return isWhole() || !reached() ? *this : whole(degree_); }
    [[nodiscard]] Fact atLeast(Degree degree) const;

    [[nodiscard]] bool reached() const { return state_ != State::Unreached; }
    [[nodiscard]] Degree degree() const { return degree_; }
    [[nodiscard]] std::optional<double> value() const;
    [[nodiscard]] bool isWhole() const;
    [[nodiscard]] bool neverNegative() const;
    /// Equal at every pixel, but for the rounding of float constants.
    [[nodiscard]] bool equals(const Fact& other) const;
    bool operator==(const Fact&) const = default;

private:
    enum class State : std::uint8_t { Unreached, Known, Unknown };
    struct Term {
        double position = 0;
        double constant = 0;
        double step = 0;
        bool operator==(const Term&) const = default;
    };
    static constexpr std::size_t overSide = 0, plain = 1, timesSide = 2;

    [[nodiscard]] static std::optional<Fact> begin(const Fact& a, const Fact& b, Degree degree, Fact& result);
    [[nodiscard]] bool known() const { return state_ == State::Known; }

    [[nodiscard]] Fact withoutPosition() const;
    [[nodiscard]] Fact tidied() const;

    State state_ = State::Unreached;
    Degree degree_ = Degree::Uniform;
    int axis_ = -1;
    std::array<Term, 3> terms_{};
};

} // namespace lacquer::shader
