#include "model/expression.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::model {
namespace {

struct Evaluator {
    using enum Term::Op;

    const Expression& expression;
    std::span<const double> variables;
    int index;

    [[nodiscard]] double variable(int position) const {
        const int slot = expression.slots[position];
        return slot == IndexSlot ? index : variables[slot];
    }

    [[nodiscard]] double term(std::size_t position) const {
        const auto& [op, number, operands] = expression.terms[position];
        if (op == Number) return number;
        if (op == Variable) return variable(operands[0]);
        if (op == Keys) return expression.keys.at(expression.keys.placeOf(variables[TimeSlot]), 0);
        if (op == Choose) return term(operands[term(operands[0]) != 0 ? 1 : 2]);
        if (op == Element) {
            const double subscript = std::fmin(std::fmax(roundedDown(term(operands[0])), 0), number);
            return variables[operands[1] + operands[2] * static_cast<int>(subscript)];
        }
        if (op < Negate) return ternary(op, term(operands[0]), term(operands[1]), term(operands[2]));
        if (op < Add) return unary(op, term(operands[0]));
        if (op < Less) return binary(op, term(operands[0]), term(operands[1]));
        return truth(op, term(operands[0]), term(operands[1])) ? 1 : 0;
    }

    static double unary(Term::Op op, double x) {
        switch (op) {
        case Negate: return -x;
        case Not: return x == 0 ? 1 : 0;
        case Abs: return std::abs(x);
        case Floor: return std::floor(x);
        case Ceil: return std::ceil(x);
        case Round: return std::round(x);
        case Fract: return x - std::floor(x);
        case Sqrt: return std::sqrt(x);
        case Exp: return std::exp(x);
        case Log: return std::log(x);
        case Log2: return std::log2(x);
        case Sin: return std::sin(x);
        default: return std::cos(x);
        }
    }

    static double binary(Term::Op op, double a, double b) {
        switch (op) {
        case Add: return a + b;
        case Subtract: return a - b;
        case Multiply: return a * b;
        case Divide: return a / b;
        case Remainder: return std::fmod(a, b);
        case Pow: return std::pow(a, b);
        case Min: return std::min(a, b);
        default: return std::max(a, b);
        }
    }

    static double ternary(Term::Op op, double a, double b, double c) {
        if (op == Clamp) return std::min(std::max(a, b), c);
        if (op == Mix) return a * (1 - c) + b * c;
        const double t = a == b ? (c < a ? 0 : 1) : std::clamp((c - a) / (b - a), 0.0, 1.0);
        return t * t * (3 - 2 * t);
    }

    static bool truth(Term::Op op, double a, double b) {
        switch (op) {
        case Less: return a < b;
        case LessEqual: return a <= b;
        case Greater: return a > b;
        case GreaterEqual: return a >= b;
        case Equal: return a == b;
        case NotEqual: return a != b;
        case And: return a != 0 && b != 0;
        default: return a != 0 || b != 0;
        }
    }
};

} // namespace

double Expression::operator()(std::span<const double> variables, int index) const {
    const Evaluator evaluator{*this, variables, index};
    if (!terms.empty()) return evaluator.term(terms.size() - 1);
    return isConstant() ? constant : evaluator.variable(0);
}

bool Expression::uses(int slot) const { return std::ranges::find(slots, slot) != slots.end(); }

double roundedDown(double value) { return std::floor(value + 1e-6); }

} // namespace lacquer::model
