#pragma once

#include <lacquer/compositor.hpp>
#include <lacquer/curve.hpp>

namespace lacquer::model {

/// Where a compositor's variables lie in the numbers of one of its uses. Its params follow these. In the numbers that a
/// chain holds for a use, the time slot has the moment at which its clock read 0.
enum Slot : std::uint8_t { WidthSlot, HeightSlot, TimeSlot, IndexSlot, FirstParamSlot };

/// One number, variable, operator or function of an expression.
struct Term {
    enum class Op : std::uint8_t {
        // clang-format off
        Number, Variable, Element, Keys, Choose, Clamp, Mix, Smoothstep,
        Negate, Not, Abs, Floor, Ceil, Round, Fract, Sqrt, Exp, Log, Log2, Sin, Cos,
        Add, Subtract, Multiply, Divide, Remainder, Pow, Min, Max,
        Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, And, Or,
        // clang-format on
    };
    Op op = Op::Number;
    double number = 0;
    /// Earlier terms. A variable's first is its position among the expression's `slots`. An element has its subscript,
    /// then its array's first slot and stride, and the last subscript as its `number`.
    std::array<int, 3> operands{};
};

/// A compiled expression, as plain data. The default is the constant 1.
struct Expression {
    double constant = 1;       ///< Its value, if it has no slots.
    std::vector<int> slots{};  ///< The variables that it reads, each once.
    std::vector<Term> terms{}; ///< The last is the result. Empty for a lone constant or variable.
    Expr source{};
    Curve keys{}; ///< Of one number. A `Keys` term reads them at the time.

    [[nodiscard]] static Expression variable(int slot) { return {.slots = {slot}}; }

    /// `index` stands in for `variables[IndexSlot]`. Allocates nothing.
    [[nodiscard]] double operator()(std::span<const double> variables, int index) const;
    [[nodiscard]] bool isConstant() const { return slots.empty(); }
    [[nodiscard]] bool uses(int slot) const;
};

/// A count or a side. A whole number may arrive a hair short, as 0.3 * 10 does.
[[nodiscard]] double roundedDown(double value);

} // namespace lacquer::model
