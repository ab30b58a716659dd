#include "flat/operations.hpp"

#include <cmath>

namespace lacquer::flat {
namespace {

std::int64_t whole(double number) { return static_cast<std::int64_t>(number); }
double truth(bool holds) { return holds ? 1 : 0; }
double clamped(double x, double low, double high) { return std::fmin(std::fmax(x, low), high); }

double smoothstep(double low, double high, double x) {
    const double t = clamped((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

// A quotient that is whole as a float counts as whole, as it does in a shader.
double quotient(double a, double b) { return std::floor(heldAs(Scalar::Float, a / b)); }

#define VALUE(formula)                                                                                                 \
    [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return (formula); }
#define PIECE(formula) [](double a, [[maybe_unused]] double b) -> double { return (formula); }
#define STEPS(formula) VALUE(formula), PIECE(formula)

using enum Effort;

// In the order of `Op`.
const auto operations = std::to_array<Operation>({
    {Op::Select, "($0 ? $1 : $2)", Simple, VALUE(a != 0 ? b : c)},
    {Op::Convert, "($0)", Simple, VALUE(a), PIECE(std::trunc(a))},
    {Op::Negate, "(-$0)", None, VALUE(-a)},
    {Op::Add, "($0 + $1)", Simple, VALUE(a + b)},
    {Op::Subtract, "($0 - $1)", Simple, VALUE(a - b)},
    {Op::Multiply, "($0 * $1)", Simple, VALUE(a* b)},
    {Op::Divide, "($0 / $1)", Division, VALUE(a / b)},
    {Op::Mod, "mod($0, $1)", Division, VALUE(a - b * quotient(a, b)), PIECE(quotient(a, b))},
    {Op::Remainder, "($0 % $1)", Special, VALUE(std::fmod(a, b))},
    {Op::Less, "($0 < $1)", Simple, STEPS(truth(a < b))},
    {Op::LessEqual, "($0 <= $1)", Simple, STEPS(truth(a <= b))},
    {Op::Equal, "($0 == $1)", Simple, VALUE(truth(a == b)), PIECE(truth(a < b) - truth(a > b))},
    {Op::NotEqual, "($0 != $1)", Simple, VALUE(truth(a != b)), PIECE(truth(a < b) - truth(a > b))},
    {Op::IsNan, "isnan($0)", Simple, VALUE(truth(std::isnan(a)))},
    {Op::IsInf, "isinf($0)", Simple, VALUE(truth(std::isinf(a)))},
    {Op::Not, "(!$0)", Simple, VALUE(truth(a == 0))},
    {Op::And, "($0 && $1)", Simple, VALUE(truth(a != 0 && b != 0))},
    {Op::Or, "($0 || $1)", Simple, VALUE(truth(a != 0 || b != 0))},
    {Op::BitNot, "(~$0)", Simple, VALUE(~whole(a))},
    {Op::BitAnd, "($0 & $1)", Simple, VALUE(whole(a) & whole(b))},
    {Op::BitOr, "($0 | $1)", Simple, VALUE(whole(a) | whole(b))},
    {Op::BitXor, "($0 ^ $1)", Simple, VALUE(whole(a) ^ whole(b))},
    {Op::ShiftLeft, "($0 << $1)", Simple, VALUE(static_cast<std::uint32_t>(whole(a)) << (whole(b) & 31))},
    {Op::ShiftRight, "($0 >> $1)", Simple, VALUE(whole(a) >> (whole(b) & 31))},
    {Op::Abs, "abs($0)", Simple, VALUE(std::abs(a))},
    {Op::Sign, "sign($0)", Several, STEPS(truth(a > 0) - truth(a < 0))},
    {Op::Floor, "floor($0)", Simple, STEPS(std::floor(a))},
    {Op::Ceil, "ceil($0)", Simple, STEPS(std::ceil(a))},
    {Op::Trunc, "trunc($0)", Simple, STEPS(std::trunc(a))},
    {Op::Round, "round($0)", Simple, STEPS(std::nearbyint(a))},
    {Op::RoundEven, "roundEven($0)", Simple, STEPS(std::nearbyint(a))},
    {Op::Fract, "fract($0)", Several, VALUE(a - std::floor(a)), PIECE(std::floor(a))},
    {Op::Min, "min($0, $1)", Simple, VALUE(std::fmin(a, b))},
    {Op::Max, "max($0, $1)", Simple, VALUE(std::fmax(a, b))},
    {Op::Clamp, "clamp($0, $1, $2)", Several, VALUE(clamped(a, b, c))},
    {Op::Mix, "mix($0, $1, $2)", Several, VALUE(a * (1 - c) + b * c)},
    {Op::Step, "step($0, $1)", Several, STEPS(truth(b >= a))},
    {Op::Smoothstep, "smoothstep($0, $1, $2)", Special, VALUE(smoothstep(a, b, c))},
    {Op::Sqrt, "sqrt($0)", Division, VALUE(std::sqrt(a))},
    {Op::InverseSqrt, "inversesqrt($0)", Division, VALUE(1 / std::sqrt(a))},
    {Op::Pow, "pow($0, $1)", TwoSpecial, VALUE(std::pow(a, b))},
    {Op::Exp, "exp($0)", Special, VALUE(std::exp(a))},
    {Op::Exp2, "exp2($0)", Special, VALUE(std::exp2(a))},
    {Op::Log, "log($0)", Special, VALUE(std::log(a))},
    {Op::Log2, "log2($0)", Special, VALUE(std::log2(a))},
    {Op::Sin, "sin($0)", Series, VALUE(std::sin(a))},
    {Op::Cos, "cos($0)", Series, VALUE(std::cos(a))},
    {Op::Tan, "tan($0)", TwoSpecial, VALUE(std::tan(a))},
    {Op::Asin, "asin($0)", TwoSpecial, VALUE(std::asin(a))},
    {Op::Acos, "acos($0)", TwoSpecial, VALUE(std::acos(a))},
    {Op::Atan, "atan($0)", TwoSpecial, VALUE(std::atan(a))},
    {Op::Atan2, "atan($0, $1)", TwoSpecial, VALUE(std::atan2(a, b))},
    {Op::Sinh, "sinh($0)", TwoSpecial, VALUE(std::sinh(a))},
    {Op::Cosh, "cosh($0)", TwoSpecial, VALUE(std::cosh(a))},
    {Op::Tanh, "tanh($0)", TwoSpecial, VALUE(std::tanh(a))},
    {Op::DerivativeX, "dFdx($0)", Several, nullptr},
    {Op::DerivativeY, "dFdy($0)", Several, nullptr},
    {Op::Fwidth, "fwidth($0)", Division, nullptr},
});

#undef VALUE
#undef PIECE
#undef STEPS

} // namespace

const Operation& operation(Op op) {
    const Operation& row = operations.at(static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Select));
    assert(row.op == op);
    return row;
}

double heldAs(Scalar type, double number) {
    constexpr double beyondWhole = 1e18;
    if (type == Scalar::Float) return static_cast<float>(number);
    if (type == Scalar::Bool) return truth(number != 0);
    const auto bits = static_cast<std::uint32_t>(std::abs(number) < beyondWhole ? whole(number) : 0);
    return type == Scalar::Uint ? 1.0 * bits : 1.0 * static_cast<std::int32_t>(bits);
}

double apply(const Node& node, double a, double b, double c) {
    if (node.type == Scalar::Float) return operation(node.op).apply(a, b, c);
    // The product of two whole numbers can have more bits than a double.
    if (node.op == Op::Multiply)
        return heldAs(node.type, static_cast<std::uint32_t>(whole(a)) * static_cast<std::uint32_t>(whole(b)));
    return heldAs(node.type, operation(node.op).apply(a, b, c));
}

bool jumps(const Code& code, const Node& node) {
    return isArithmetic(node.op) && operation(node.op).piece && code[node.in[0]].type == Scalar::Float;
}

} // namespace lacquer::flat
