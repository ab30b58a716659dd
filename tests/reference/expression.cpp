#include "reference/expression.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace lacquer::reference {
namespace {

bool inWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

double applyOperator(const std::string& sign, double a, double b) {
    if (sign == "||") return a != 0 || b != 0;
    if (sign == "&&") return a != 0 && b != 0;
    if (sign == "==") return a == b;
    if (sign == "!=") return a != b;
    if (sign == "<=") return a <= b;
    if (sign == ">=") return a >= b;
    if (sign == "<") return a < b;
    if (sign == ">") return a > b;
    if (sign == "+") return a + b;
    if (sign == "-") return a - b;
    if (sign == "*") return a * b;
    return sign == "/" ? a / b : std::fmod(a, b);
}

double applyFunction(const std::string& name, double a, double b) {
    if (name == "min") return std::min(a, b);
    if (name == "max") return std::max(a, b);
    if (name == "abs") return std::abs(a);
    if (name == "floor") return std::floor(a);
    if (name == "ceil") return std::ceil(a);
    if (name == "round") return std::round(a);
    if (name == "sqrt") return std::sqrt(a);
    if (name == "pow") return std::pow(a, b);
    if (name == "log2") return std::log2(a);
    if (name == "sin") return std::sin(a);
    if (name == "cos") return std::cos(a);
    throw std::invalid_argument("no function " + name);
}

// Recursive descent, over text that the file reader has already checked.
struct Evaluator {
    const char* rest;
    const std::function<double(const std::string&)>& valueOf;

    bool take(std::string_view sign) {
        while (*rest == ' ') ++rest;
        if (!std::string_view(rest).starts_with(sign)) return false;
        rest += sign.size();
        return true;
    }

    double choice() {
        const double condition = operation(0);
        if (!take("?")) return condition;
        const double yes = choice();
        take(":");
        const double no = choice();
        return condition != 0 ? yes : no;
    }

    double operation(std::size_t precedence) {
        static const std::vector<std::vector<std::string>> signs{
            {"||"}, {"&&"}, {"==", "!=", "<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}};
        if (precedence == signs.size()) return operand();
        double value = operation(precedence + 1);
        for (;;) {
            const auto sign = std::ranges::find_if(signs[precedence], [&](const std::string& s) { return take(s); });
            if (sign == signs[precedence].end()) return value;
            value = applyOperator(*sign, value, operation(precedence + 1));
        }
    }

    double operand() {
        if (take("-")) return -operand();
        if (take("!")) return operand() == 0;
        if (std::isdigit(static_cast<unsigned char>(*rest)) != 0) {
            char* end = nullptr;
            const double number = std::strtod(rest, &end);
            rest = end;
            return number;
        }
        std::string name;
        while (inWord(*rest) || *rest == '.') name += *rest++;
        if (!take("(")) return name == "true" ? 1 : name == "false" ? 0 : valueOf(name);
        const double first = choice();
        const double second = take(",") ? choice() : 0;
        take(")");
        return name.empty() ? first : applyFunction(name, first, second);
    }
};

} // namespace

double evaluate(const std::string& expression, const std::function<double(const std::string&)>& valueOf) {
    return Evaluator{expression.c_str(), valueOf}.choice();
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::vector<std::string> words;
    for (auto from = text.begin(); (from = std::find_if(from, text.end(), inWord)) != text.end();) {
        const auto to = std::find_if_not(from, text.end(), inWord);
        words.emplace_back(from, to);
        from = to;
    }
    return words;
}

bool mentions(const std::string& text, const std::string& word) {
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1))
        if ((at == 0 || !inWord(text[at - 1])) && !inWord(text[at + word.size()])) return true;
    return false;
}

} // namespace lacquer::reference
