#include "glsl/condition.hpp"

#include "glsl/scanning.hpp"

#include <lacquer/detail/text.hpp>

#include <array>

namespace lacquer::shader {
namespace {

using Signed = std::int64_t;
using Bits = std::uint64_t; // Its arithmetic wraps, where that of `Signed` would overflow.

struct BinaryOperator {
    std::string_view name;
    int precedence;
    Bits (*apply)(Bits, Bits);
};

// clang-format off
constexpr auto binaryOperators = std::to_array<BinaryOperator>({
    {"||", 1, [](Bits a, Bits b) -> Bits { return a != 0 || b != 0; }},
    {"&&", 2, [](Bits a, Bits b) -> Bits { return a != 0 && b != 0; }},
    {"|",  3, [](Bits a, Bits b) -> Bits { return a | b; }},
    {"^",  4, [](Bits a, Bits b) -> Bits { return a ^ b; }},
    {"&",  5, [](Bits a, Bits b) -> Bits { return a & b; }},
    {"==", 6, [](Bits a, Bits b) -> Bits { return a == b; }},
    {"!=", 6, [](Bits a, Bits b) -> Bits { return a != b; }},
    {"<",  7, [](Bits a, Bits b) -> Bits { return Signed(a) < Signed(b); }},
    {">",  7, [](Bits a, Bits b) -> Bits { return Signed(a) > Signed(b); }},
    {"<=", 7, [](Bits a, Bits b) -> Bits { return Signed(a) <= Signed(b); }},
    {">=", 7, [](Bits a, Bits b) -> Bits { return Signed(a) >= Signed(b); }},
    {"<<", 8, [](Bits a, Bits b) -> Bits { return a << (b % 64); }},
    {">>", 8, [](Bits a, Bits b) -> Bits { return Signed(a) >> (b % 64); }},
    {"+",  9, [](Bits a, Bits b) -> Bits { return a + b; }},
    {"-",  9, [](Bits a, Bits b) -> Bits { return a - b; }},
    {"*", 10, [](Bits a, Bits b) -> Bits { return a * b; }},
    // The lowest number, divided by -1, would overflow.
    {"/", 10, [](Bits a, Bits b) -> Bits { return Signed(b) == -1 ? 0 - a : Bits(Signed(a) / Signed(b)); }},
    {"%", 10, [](Bits a, Bits b) -> Bits { return Signed(b) == -1 ? 0 : Bits(Signed(a) % Signed(b)); }},
});
// clang-format on

class ConditionReader {
public:
    ConditionReader(std::span<const Token> expression, const Token& directive)
        : rest_(expression), directive_(directive) {}

    Bits whole() {
        const Bits value = chain(1);
        if (!rest_.empty()) refuse("an operator is missing before " + quote(rest_[0].text));
        return value;
    }

private:
    /// Operands with operators between them, none of a precedence below `lowest`.
    Bits chain(int lowest) {
        Bits left = operand();
        for (;;) {
            const int found = rest_.empty() ? -1 : indexOf(binaryOperators, rest_[0].text);
            if (found < 0 || binaryOperators[found].precedence < lowest) return left;
            const BinaryOperator& operation = binaryOperators[found];
            take();
            const int decided = (operation.name == "&&" && left == 0) || (operation.name == "||" && left != 0) ? 1 : 0;
            ignored_ += decided;
            const Bits right = chain(operation.precedence + 1);
            ignored_ -= decided;
            if (right != 0 || (operation.name != "/" && operation.name != "%"))
                left = operation.apply(left, right);
            else if (ignored_ == 0)
                refuse("it divides by zero");
        }
    }

    Bits operand() {
        const Token& token = take();
        if (token.kind == Token::Kind::Word) return 0;
        if (token.kind == Token::Kind::Number) return number(token.text);
        return token.text == "(" ? bracketed() : prefixed(token.text);
    }

    Bits bracketed() {
        const Bits value = chain(1);
        if (take().text != ")") refuse("a ')' is missing");
        return value;
    }

    Bits prefixed(std::string_view sign) {
        if (sign == "+") return operand();
        if (sign == "-") return 0 - operand();
        if (sign == "~") return ~operand();
        if (sign == "!") return operand() == 0 ? 1 : 0;
        refuse("a number is missing before " + quote(sign));
    }

    [[nodiscard]] Bits number(std::string_view text) const {
        const std::string_view digits = text.substr(0, text.find_last_not_of("uUlL") + 1);
        const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
        const std::optional<Bits> value = hexadecimal ? parseInteger<Bits>(digits.substr(2), 16)
                                                      : parseInteger<Bits>(digits, digits.starts_with('0') ? 8 : 10);
        if (!value) refuse(quote(text) + " is not a whole number");
        return *value;
    }

    const Token& take() {
        if (rest_.empty()) refuse("the expression ends too soon");
        const Token& token = rest_[0];
        rest_ = rest_.subspan(1);
        return token;
    }

    [[noreturn]] void refuse(const std::string& problem) const {
        directive_.refuse("in #" + std::string(directive_.text) + ": " + problem);
    }

    std::span<const Token> rest_;
    const Token& directive_;
    int ignored_ = 0; ///< Above 0 on the right of an && or || whose left has decided it.
};

} // namespace

std::int64_t evaluateCondition(std::span<const Token> expression, const Token& directive) {
    checkNesting(expression); // The reader recurses too.
    return static_cast<Signed>(ConditionReader(expression, directive).whole());
}

} // namespace lacquer::shader
