#include "shader/numbers.hpp"

#include <lacquer/detail/text.hpp>

#include <bit>
#include <charconv>
#include <cmath>

namespace lacquer::shader {

// A whole number may arrive a hair short, as 0.3 * 10 does.
double asUniform(double number, Scalar scalar) {
    if (scalar == Scalar::Float) return static_cast<float>(number);
    if (scalar == Scalar::Bool || std::isnan(number)) return number != 0 ? 1 : 0;
    const double whole = std::trunc(number + std::copysign(1e-9, number));
    return scalar == Scalar::Uint ? std::clamp(whole, 0.0, 4294967295.0)
                                  : std::clamp(whole, -2147483648.0, 2147483647.0);
}

std::uint32_t bitsOf(double number, Scalar scalar) {
    const double held = asUniform(number, scalar);
    return scalar == Scalar::Float ? std::bit_cast<std::uint32_t>(static_cast<float>(held))
                                   : static_cast<std::uint32_t>(static_cast<std::int64_t>(held));
}

std::string literal(double number, Scalar scalar) {
    if (scalar == Scalar::Bool) return number != 0 ? "true" : "false";
    if (scalar == Scalar::Uint) return std::to_string(static_cast<std::uint32_t>(number)) + "u";
    if (scalar == Scalar::Int)
        return number < 0 ? "int(" + literal(number + 4294967296.0, Scalar::Uint) + ")"
                          : std::to_string(static_cast<int>(number));
    const auto single = static_cast<float>(number);
    if (!std::isfinite(single))
        return "uintBitsToFloat(" + literal(std::bit_cast<std::uint32_t>(single), Scalar::Uint) + ")";
    std::array<char, 32> digits{};
    std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), single).ptr);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return std::signbit(single) ? "(" + text + ")" : text;
}

std::string literal(std::span<const double> numbers, const Shape& shape) {
    const Shape element{shape.scalar, shape.rows, shape.columns};
    const std::size_t step = shape.length > 0 ? element.count() : 1;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < numbers.size(); at += step)
        parts.push_back(shape.length > 0 ? literal(numbers.subspan(at, step), element)
                                         : literal(numbers[at], shape.scalar));
    return shape.name() + "(" + join(parts) + ")";
}

} // namespace lacquer::shader
