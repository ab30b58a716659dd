#include "import/isf/isf_size.hpp"

#include "import/bundle.hpp"
#include "import/words.hpp"

#include <array>
#include <numbers>

namespace lacquer::importing {
namespace {

constexpr std::size_t longestSize = 4096; // As for any expression.
constexpr int deepestSize = 64;

// In a pattern, @ and a digit stand for an operand.
struct SizeOperator {
    std::string_view name;
    int precedence;
    std::string_view pattern;
};

// A name comes before those that it starts with.
constexpr auto sizeOperators = std::to_array<SizeOperator>({
    {"||", 1, "(@0 || @1)"},
    {"&&", 2, "(@0 && @1)"},
    {"==", 3, "(@0 == @1)"},
    {"!=", 3, "(@0 != @1)"},
    {"=", 3, "(@0 == @1)"},
    {"<<", 5, "(floor(@0) * pow(2, floor(@1)))"},
    {">>", 5, "floor(@0 / pow(2, floor(@1)))"},
    {"<=", 4, "(@0 <= @1)"},
    {">=", 4, "(@0 >= @1)"},
    {"<", 4, "(@0 < @1)"},
    {">", 4, "(@0 > @1)"},
    {"+", 6, "(@0 + @1)"},
    {"-", 6, "(@0 - @1)"},
    {"*", 7, "(@0 * @1)"},
    {"/", 7, "(@0 / @1)"},
    {"%", 7, "(@0 % @1)"},
});
constexpr SizeOperator impliedProduct{"", 7, "(@0 * @1)"}; // As in 2$WIDTH.

struct SizeFunction {
    std::string_view name;
    std::size_t arguments;
    std::string_view pattern;
};

constexpr auto sizeFunctions = std::to_array<SizeFunction>({
    // Rounded, since the quotient for 1000 may fall just short of 3, and sizes are rounded down.
    {"log", 1, "(round(log2(@0) / log2(10) * 1e12) / 1e12)"},
    {"ln", 1, "(log2(@0) / log2(2.718281828459045))"},
    {"exp", 1, "pow(2.718281828459045, @0)"},
    {"mod", 2, "(@0 % @1)"},
    {"modulo", 2, "(@0 % @1)"},
    {"add", 2, "(@0 + @1)"},
    {"subtract", 2, "(@0 - @1)"},
    {"multiply", 2, "(@0 * @1)"},
    {"divide", 2, "(@0 / @1)"},
    {"negate", 1, "(-@0)"},
    {"trunc", 1, "floor(@0)"},
    {"nthroot", 2, "pow(@0, 1 / @1)"},
    {"cuberoot", 1, "pow(@0, 1 / 3)"},
    {"tan", 1, "(sin(@0) / cos(@0))"},
    {"if", 3, "(@0 ? @1 : @2)"},
});

// Both languages have these.
const Words sharedFunctions = {"abs", "ceil", "cos", "floor", "log2", "max", "min", "pow", "round", "sin", "sqrt"};

const Table<double> sizeConstants = {{"pi", std::numbers::pi},
                                     {"tau", 2 * std::numbers::pi},
                                     {"e", std::numbers::e},
                                     {"phi", std::numbers::phi},
                                     {"sqrt2", std::numbers::sqrt2}};

/// Each function gives one operand: a number, a name, a call, or something in brackets.
class SizeTranslator {
public:
    SizeTranslator(std::string_view text, const std::map<std::string, std::string>& variables, const Location& where)
        : text_(text), rest_(trim(text)), variables_(variables), where_(where) {}

    std::string whole() {
        std::string result = choice();
        if (rest_.starts_with('^')) refuse("there is no ^; for a power, write **");
        if (!rest_.empty()) refuse(quote(rest_.substr(0, 20)) + " is not understood");
        return result.starts_with('(') ? result.substr(1, result.size() - 2) : result;
    }

private:
    std::string choice() {
        std::string condition = chain(1);
        if (!accept("?")) return condition;
        const std::string yes = nested(&SizeTranslator::choice);
        expect(":");
        return fill("(@0 ? @1 : @2)", {condition, yes, nested(&SizeTranslator::choice)});
    }

    /// Operands with operators between them, none of a precedence below `lowest`.
    std::string chain(int lowest) {
        std::string left = signedPower();
        for (;;) {
            const SizeOperator* next = nextOperator();
            if (next == nullptr || next->precedence < lowest) return left;
            accept(next->name);
            left = fill(next->pattern, {left, chain(next->precedence + 1)});
        }
    }

    [[nodiscard]] const SizeOperator* nextOperator() const {
        for (const SizeOperator& each : sizeOperators)
            if (rest_.starts_with(each.name)) return &each;
        const bool startsOperand =
            !rest_.empty() && (rest_[0] == '(' || rest_[0] == '$' || isIdentifier(rest_.substr(0, 1)));
        return startsOperand ? &impliedProduct : nullptr;
    }

    /// A power binds tighter than a sign, and from the right: -2**3**2 is -(2**(3**2)).
    std::string signedPower() {
        if (accept("+")) return nested(&SizeTranslator::signedPower);
        if (accept("-")) return fill("(-@0)", {nested(&SizeTranslator::signedPower)});
        if (accept("!")) return fill("(!@0)", {nested(&SizeTranslator::signedPower)});
        const std::string base = operand();
        return accept("**") ? fill("pow(@0, @1)", {base, nested(&SizeTranslator::signedPower)}) : base;
    }

    std::string operand() {
        if (accept("(")) {
            std::string inner = nested(&SizeTranslator::choice);
            expect(")");
            return inner;
        }
        const bool marked = accept("$");
        if (!marked && !isIdentifier(rest_.substr(0, 1))) return number();
        const std::string name(take(std::ranges::find_if_not(rest_, isWordCharacter) - rest_.begin()));
        if (const auto found = variables_.find(name); found != variables_.end() && (marked || !rest_.starts_with('(')))
            return found->second + std::string(rest_.starts_with('.') ? take(2) : ""); // A component, as in $at.x.
        if (marked) refuse(quote("$" + name) + " is no input");
        if (const std::optional<double> constant = lookUp(lowerCase(name), sizeConstants)) {
            accept("()");
            return numberText(*constant);
        }
        return accept("(") ? call(lowerCase(name)) : name;
    }

    std::string number() {
        for (std::size_t length = std::min<std::size_t>(rest_.size(), 64); length > 0; --length)
            if (const std::optional<double> value = toNumber(rest_.substr(0, length))) {
                take(length);
                return numberText(*value);
            }
        refuse(rest_.empty() ? "it ends too soon" : "a number is missing before " + quote(rest_.substr(0, 20)));
    }

    /// The opening bracket has been taken.
    std::string call(const std::string& name) {
        std::vector<std::string> arguments{nested(&SizeTranslator::choice)};
        while (accept(",")) arguments.push_back(nested(&SizeTranslator::choice));
        expect(")");
        if (isOneOf(name, sharedFunctions)) return name + "(" + join(arguments) + ")";
        const std::string sum = "(" + join(arguments, " + ") + ")";
        if (name == "sum") return fill("@0", {sum});
        if (isOneOf(name, {"average", "avg", "mean"}))
            return fill("(@0 / @1)", {sum, std::to_string(arguments.size())});
        const int found = indexOf(sizeFunctions, name);
        if (found < 0) refuse("the function " + quote(name) + " is not supported");
        const SizeFunction& function = sizeFunctions[found];
        if (arguments.size() != function.arguments)
            refuse(quote(name) + " takes " + counted(function.arguments, "argument"));
        return fill(function.pattern, arguments);
    }

    std::string nested(std::string (SizeTranslator::*read)()) {
        if (++depth_ > deepestSize) refuse("it is nested deeper than " + std::to_string(deepestSize));
        std::string result = (this->*read)();
        --depth_;
        return result;
    }

    [[nodiscard]] std::string fill(std::string_view pattern, const std::vector<std::string>& operands) const {
        std::string result(pattern);
        for (std::size_t at = 0; at < operands.size(); ++at)
            result = replaceAll(result, "@" + std::to_string(at), operands[at]);
        if (result.size() > longestSize) refuse("it is too long");
        return result;
    }

    std::string_view take(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_ = trim(rest_.substr(taken.size()));
        return taken;
    }

    bool accept(std::string_view text) { return rest_.starts_with(text) && take(text.size()) == text; }

    void expect(std::string_view text) {
        if (!accept(text)) refuse("a " + quote(text) + " is missing");
    }

    [[noreturn]] void refuse(const std::string& problem) const {
        fail(where_, "in the size " + quote(text_.substr(0, 80)) + ": " + problem);
    }

    std::string_view text_;
    std::string_view rest_;
    const std::map<std::string, std::string>& variables_;
    const Location& where_;
    int depth_ = 0;
};

} // namespace

std::string translateIsfSize(std::string_view text, const std::map<std::string, std::string>& variables,
                             const Location& where) {
    return SizeTranslator(text, variables, where).whole();
}

} // namespace lacquer::importing
