#pragma once

// GL leaves roundings to the device, so the reference computes with ranges: each holds every value that a correct
// renderer may give. That is where the tests' tolerance comes from.

#include <glm/vec4.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace lacquer::reference {

struct Range {
    double low = 0;
    double high = 0;

    Range(double exact = 0) : low(exact), high(exact) {}
    Range(double from, double to) : low(from), high(to) {}
    [[nodiscard]] bool exact() const { return low == high; }
    [[nodiscard]] double middle() const { return (low + high) / 2; }
    [[nodiscard]] double magnitude() const { return std::max(-low, high); }
    bool operator==(const Range&) const = default;
};

inline Range operator+(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
inline Range operator-(Range a, Range b) { return {a.low - b.high, a.high - b.low}; }
inline Range operator*(Range a, Range b) {
    const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return {low, high};
}
/// `b` must lie above 0.
inline Range operator/(Range a, Range b) { return a * Range(1 / b.high, 1 / b.low); }

/// One or the other.
inline Range either(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
inline Range widened(Range a, double margin) { return {a.low - margin, a.high + margin}; }
inline Range clamped(Range a, double low, double high) {
    return {std::clamp(a.low, low, high), std::clamp(a.high, low, high)};
}

/// Red, green, blue and alpha. A depth buffer has its depth in red, and its stencil in green.
struct Color : std::array<Range, 4> {
    Color(Range all = 0) : Color(all, all, all, all) {}
    Color(double all) : Color(Range(all)) {}
    Color(const glm::dvec4& exact) : Color(exact.r, exact.g, exact.b, exact.a) {}
    Color(Range r, Range g, Range b, Range a) : std::array<Range, 4>{r, g, b, a} {}
};

/// Applies `function` to the same channel of each colour.
template <class Function, class... Colors>
Color eachChannel(Function function, const Colors&... colors) {
    return {function(colors[0]...), function(colors[1]...), function(colors[2]...), function(colors[3]...)};
}

inline Color operator+(const Color& a, const Color& b) {
    return eachChannel([](Range x, Range y) { return x + y; }, a, b);
}
inline Color operator-(const Color& a, const Color& b) {
    return eachChannel([](Range x, Range y) { return x - y; }, a, b);
}
inline Color operator*(const Color& a, const Color& b) {
    return eachChannel([](Range x, Range y) { return x * y; }, a, b);
}
inline Color either(const Color& a, const Color& b) {
    return eachChannel([](Range x, Range y) { return either(x, y); }, a, b);
}

/// What a few dozen operations on 32-bit floats may lose, for numbers around 1.
inline constexpr double floatError = 4e-6;

inline Color computedInFloats(const Color& color) {
    return eachChannel([](Range x) { return widened(x, floatError * std::max(1.0, x.magnitude())); }, color);
}

} // namespace lacquer::reference
