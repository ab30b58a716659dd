#include "import/mpv/rpn.hpp"

#include "import/bundle.hpp"

namespace lacquer::importing::mpv {
namespace {

RpnWord readWord(const std::string& text, const Location& where) {
    using Kind = RpnWord::Kind;
    if (isOneOf(text, {"+", "-", "*", "/", "%", "<", ">", "=", "!"})) return {Kind::Operator, text};
    if (isIdentifier(text)) return {Kind::Variable, text};
    if (const std::optional<double> number = toNumber(text)) return {Kind::Number, numberText(*number)};
    const std::size_t dot = std::min(text.rfind('.'), text.size());
    const std::optional<Kind> side =
        lookUp<Kind>(text.substr(dot),
                     {{".w", Kind::Width}, {".width", Kind::Width}, {".h", Kind::Height}, {".height", Kind::Height}});
    if (!side) fail(where, quote(text) + " is no number, operator or param, nor a size such as 'MAIN.w'");
    return {*side, usualName(text.substr(0, dot))};
}

/// Part of an expression that is being put together.
struct Term {
    std::string text;
    bool hasOperator = false;

    [[nodiscard]] std::string asOperand() const { return hasOperator ? "(" + text + ")" : text; }
};

Term combine(const std::string& left, const std::string& sign, const std::string& right) {
    if (sign != "=") return {left + " " + sign + " " + right, true};
    return {"abs(" + left + " - " + right + ") <= 0.000001 * max(abs(" + left + "), abs(" + right + "))", true};
}

} // namespace

std::string usualName(std::string_view texture) { return std::string(texture == "MAINPRESUB" ? "MAIN" : texture); }

Rpn parseRpn(const Text& line) {
    Rpn rpn{.where = line.where};
    std::size_t depth = 0;
    for (const std::string& text : split(line.text, " \t")) {
        const RpnWord& word = rpn.words.emplace_back(readWord(text, line.where));
        const std::size_t operands = word.kind != RpnWord::Kind::Operator ? 0 : text == "!" ? 1 : 2;
        if (depth < operands)
            fail(line.where, quote(text) + " needs " + counted(operands, "value") + " before it, as in 'MAIN.w 2 *'");
        depth = depth - operands + 1;
    }
    if (depth != 1) fail(line.where, "the expression leaves " + counted(depth, "value") + ", and must leave one");
    return rpn;
}

std::string toExpression(const Rpn& rpn, const std::function<std::string(const RpnWord&)>& operand) {
    // Each `=` writes its operands twice, so a short line could grow without end.
    constexpr std::size_t longest = 3000;
    std::vector<Term> stack;
    for (const RpnWord& word : rpn.words) {
        if (word.kind == RpnWord::Kind::Number) {
            stack.push_back({word.text, word.text.starts_with('-')});
        } else if (word.kind != RpnWord::Kind::Operator) {
            stack.push_back({operand(word)});
        } else if (word.text == "!") {
            stack.back() = {"!" + stack.back().asOperand(), true};
        } else {
            const std::string right = stack.back().asOperand();
            stack.pop_back();
            stack.back() = combine(stack.back().asOperand(), word.text, right);
        }
        if (stack.back().text.size() > longest) fail(rpn.where, "the expression is too long");
    }
    return stack.at(0).text;
}

} // namespace lacquer::importing::mpv
