#pragma once

#include "flat/code.hpp"

namespace lacquer::flat {

/// Roughly what an operation costs, by the unit that a device needs for it.
enum class Effort : std::uint8_t { None, Simple, Several, Division, Special, TwoSpecial, Series };

/// All that is known of an arithmetic operation, which is any from `Op::Select` on.
struct Operation {
    Op op;
    const char* glsl; ///< `$0` to `$2` are its operands.
    Effort effort;
    double (*apply)(double, double, double); ///< Exactly, before `heldAs`. Null for a derivative.
    /// If its value jumps: a number that is the same for any two operands with no jump between them.
    double (*piece)(double, double) = nullptr;
};

[[nodiscard]] inline bool isArithmetic(Op op) { return op >= Op::Select; }
[[nodiscard]] const Operation& operation(Op op);

/// The number as a variable of that type holds it: rounded to 32 bits, or cut to a whole number that wraps round.
[[nodiscard]] double heldAs(Scalar type, double number);
/// What the arithmetic node gives for these operands. A float is not yet rounded.
[[nodiscard]] double apply(const Node& node, double a, double b, double c);
/// Whether its value jumps as its float operands change smoothly.
[[nodiscard]] bool jumps(const Code& code, const Node& node);

} // namespace lacquer::flat
