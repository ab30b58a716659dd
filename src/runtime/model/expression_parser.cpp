// Precedence climbing, straight into the terms that the runtime evaluates.

#include "model/expression_parser.hpp"

#include "base/errors.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::model {
namespace {

using Op = Term::Op;

constexpr std::size_t longestExpression = 4096;

struct Operator {
    std::string_view text;
    Op op;
    int precedence;
};

// One that begins with another comes before it.
constexpr auto operators = std::to_array<Operator>({{"||", Op::Or, 1},
                                                    {"&&", Op::And, 2},
                                                    {"<=", Op::LessEqual, 3},
                                                    {">=", Op::GreaterEqual, 3},
                                                    {"==", Op::Equal, 3},
                                                    {"!=", Op::NotEqual, 3},
                                                    {"<", Op::Less, 3},
                                                    {">", Op::Greater, 3},
                                                    {"+", Op::Add, 4},
                                                    {"-", Op::Subtract, 4},
                                                    {"*", Op::Multiply, 5},
                                                    {"/", Op::Divide, 5},
                                                    {"%", Op::Remainder, 5}});

struct Function {
    std::string_view name;
    Op op;
    std::size_t arguments; // 0: one or more.
};

constexpr auto functions = std::to_array<Function>({{"abs", Op::Abs, 1},
                                                    {"floor", Op::Floor, 1},
                                                    {"ceil", Op::Ceil, 1},
                                                    {"round", Op::Round, 1},
                                                    {"sqrt", Op::Sqrt, 1},
                                                    {"exp", Op::Exp, 1},
                                                    {"log", Op::Log, 1},
                                                    {"log2", Op::Log2, 1},
                                                    {"sin", Op::Sin, 1},
                                                    {"cos", Op::Cos, 1},
                                                    {"fract", Op::Fract, 1},
                                                    {"clamp", Op::Clamp, 3},
                                                    {"mix", Op::Mix, 3},
                                                    {"smoothstep", Op::Smoothstep, 3},
                                                    {"pow", Op::Pow, 2},
                                                    {"min", Op::Min, 0},
                                                    {"max", Op::Max, 0}});

/// Each method reads one construct, and gives the position of its last term. Bad syntax throws Error.
class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const Symbols& symbols) : rest_(text), symbols_(symbols) {}

    Expression result;
    std::vector<std::string> unknownNames; ///< As messages.

    void parse() {
        if (rest_.size() > longestExpression) fail("it is longer than " + counted(longestExpression, "character"));
        choice();
        if (!take("") || !rest_.empty()) unexpected();
    }

private:
    [[noreturn]] static void fail(const std::string& problem) { throw Error(Error::Cause::InvalidFile, problem); }

    [[noreturn]] void unexpected() const {
        if (rest_.empty()) fail("unexpected end of expression");
        switch (rest_[0]) {
        case '=': fail("expressions cannot assign; to compare, write ==");
        case '^': fail("there is no ^; write pow(a, b)");
        case ',': fail("a comma stands outside any function; a decimal point is '.'");
        case '"':
        case '\'': fail("there is no text in expressions; an enum's value is param.value");
        default: break;
        }
        if (static_cast<unsigned char>(rest_[0]) > '~') fail("it has a character that is not ASCII");
        fail("unexpected " + quote(wordLength() > 0 ? rest_.substr(0, wordLength()) : rest_.substr(0, 1)));
    }

    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token, const char* name) {
        if (take(token)) return;
        if (rest_.empty()) fail(std::string("it lacks ") + name);
        unexpected();
    }

    [[nodiscard]] std::size_t wordLength(std::size_t from = 0) const {
        constexpr std::string_view letters = "0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        return std::min(rest_.find_first_not_of(letters, from), rest_.size());
    }

    int add(const Term& term) {
        result.terms.push_back(term);
        return static_cast<int>(result.terms.size()) - 1;
    }

    int choice() {
        const int condition = operation(1);
        if (!take("?")) return condition;
        const int chosen = choice();
        expect(":", "the ':' of a '?'");
        return add({.op = Op::Choose, .operands = {condition, chosen, choice()}});
    }

    int operation(int precedence) {
        int left = operand();
        while (take("")) {
            const auto next = std::ranges::find_if(operators, [&](auto each) { return rest_.starts_with(each.text); });
            if (next == operators.end() || next->precedence < precedence) break;
            take(next->text);
            left = add({.op = next->op, .operands = {left, operation(next->precedence + 1)}});
        }
        return left;
    }

    int operand() {
        if (take("+")) return operand();
        if (take("-")) return add({.op = Op::Negate, .operands = {operand()}});
        if (take("!")) return add({.op = Op::Not, .operands = {operand()}});
        if (take("(")) {
            const int inner = choice();
            expect(")", "a closing parenthesis");
            return inner;
        }
        if (wordLength() == 0) unexpected();
        if (rest_[0] <= '9') return number();
        const std::string name(rest_.substr(0, wordLength()));
        take(name);
        return take("(") ? call(name) : take("[") ? element(name) : variable(name);
    }

    int number() {
        std::size_t length = wordLength();
        const std::string exponent = lowerCase(std::string(rest_.substr(length - 1, 2)));
        if (exponent == "e-" || exponent == "e+") length = wordLength(length + 1);
        const std::optional<double> value = parseNumber(rest_.substr(0, length));
        if (!value) fail(quote(rest_.substr(0, length)) + " is not a number");
        rest_.remove_prefix(length);
        return add({.number = *value});
    }

    int call(const std::string& name) {
        const int found = indexOf(functions, name);
        if (found < 0) fail(symbols_.slots.contains(name) ? quote(name) + " is no function" : unknown(name));
        const Function& function = functions[found];
        std::vector<int> arguments{choice()};
        while (take(",")) arguments.push_back(choice());
        expect(")", "a closing parenthesis");
        if (function.arguments > 0 && arguments.size() != function.arguments)
            fail(quote(name) + " takes " + counted(function.arguments, "argument"));
        if (function.arguments == 1) return add({.op = function.op, .operands = {arguments[0]}});
        if (function.arguments == 3)
            return add({.op = function.op, .operands = {arguments[0], arguments[1], arguments[2]}});
        int folded = arguments[0];
        for (const int argument : std::span(arguments).subspan(1))
            folded = add({.op = function.op, .operands = {folded, argument}});
        return folded;
    }

    int element(const std::string& name) {
        const auto found = symbols_.arrays.find(name);
        if (found == symbols_.arrays.end())
            fail(symbols_.slots.contains(name) ? quote(name) + " is one number, and takes no subscript"
                                               : unknown(name));
        auto [slot, length, width] = found->second;
        const int subscript = choice();
        expect("]", "a closing bracket");
        if (width > 1) {
            const std::size_t letter =
                take(".") && wordLength() == 1 ? std::string_view("xyzwrgba").find(rest_[0]) : rest_.npos;
            if (letter == rest_.npos || static_cast<int>(letter % 4) >= width)
                fail("an element of " + quote(name) + " has " + counted(width, "component") + "; name one, as " + name +
                     "[0].x");
            rest_.remove_prefix(1);
            slot += static_cast<int>(letter % 4);
        }
        if (const Term& given = result.terms[subscript]; given.op == Op::Number) {
            if (given.number >= length)
                fail(quote(name) + " has only " + counted(length, "element") + ", counted from 0");
            return read(slot + static_cast<int>(given.number) * width);
        }
        for (int each = 0; each < length; ++each) positionOf(slot + each * width);
        return add({.op = Op::Element, .number = length - 1.0, .operands = {subscript, slot, width}});
    }

    /// Among the expression's slots, to which it is added if need be.
    int positionOf(int slot) {
        const auto [known, isNew] = positions_.try_emplace(slot, static_cast<int>(result.slots.size()));
        if (isNew) result.slots.push_back(slot);
        return known->second;
    }

    int read(int slot) { return add({.op = Op::Variable, .operands = {positionOf(slot)}}); }

    int variable(const std::string& name) {
        const auto named = symbols_.slots.find(name);
        const auto constant = symbols_.constants.find(name);
        std::optional<int> slot;
        if (named != symbols_.slots.end())
            slot = named->second;
        else if (constant != symbols_.constants.end())
            return add({.number = constant->second});
        else if (symbols_.onDemand)
            slot = symbols_.onDemand(name);
        if (!slot) {
            unknownNames.push_back(unknown(name));
            return add({});
        }
        return read(*slot);
    }

    [[nodiscard]] std::string unknown(const std::string& name) const {
        if (symbols_.slots.contains(name + ".x"))
            return quote(name) + " has several components; name one, as " + name + ".x";
        if (symbols_.arrays.contains(name)) return quote(name) + " has several numbers; name one, as " + name + "[0]";
        std::vector<std::string> known = namesOf(functions);
        for (const auto& entry : symbols_.arrays) known.push_back(entry.first);
        for (const auto& entry : symbols_.slots) known.push_back(entry.first);
        for (const auto& entry : symbols_.constants) known.push_back(entry.first);
        return "unknown name " + quote(name) + suggestion(name, known);
    }

    std::string_view rest_;
    const Symbols& symbols_;
    std::map<int, int> positions_;
};

} // namespace

Expression parseExpression(const Expr& source, const Symbols& symbols, Diagnostics& diagnostics) {
    ExpressionParser parser(source.text, symbols);
    std::vector<std::string> problems;
    try {
        parser.parse();
        problems = std::move(parser.unknownNames);
    } catch (const Error& error) {
        problems = {error.diagnostics().front().message};
    }
    for (const std::string& problem : problems)
        addError(diagnostics, {source.where, "in the expression " + quote(source.text.substr(0, 80)) + ": " + problem});
    if (!problems.empty()) return {.source = source};

    Expression& result = parser.result;
    if (result.isConstant()) return {.constant = result({}, 0), .source = source};
    if (result.terms.size() == 1) result.terms.clear();
    result.source = source;
    return std::move(result);
}

} // namespace lacquer::model
