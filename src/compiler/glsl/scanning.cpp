#include "glsl/scanning.hpp"

#include <algorithm>

namespace lacquer::shader {
namespace {

constexpr int deepestExpression = 1024;

// What stands between a pair of brackets. At worst its operators form one chain, above its deepest bracket.
struct Bracket {
    bool isCall = false; // Its commas part arguments, and are no operators.
    int operators = 0;
    int deepestInner = 0;
    int deepestArgument = 0;

    [[nodiscard]] int depth() const { return std::max(operators + deepestInner, deepestArgument); }
};

bool isOneOf(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

} // namespace

void checkNesting(std::span<const Token> tokens) {
    std::vector<Bracket> open(1);
    bool followsName = false;
    for (const Token& token : tokens) {
        const char letter = token.kind == Token::Kind::Punctuation ? token.text[0] : ' ';
        if (isOneOf(letter, ";{}")) {
            open.assign(1, {.isCall = true});
        } else if (letter == '(' || letter == '[') {
            open.back().operators += letter == '[' ? 1 : 0;
            open.push_back({.isCall = followsName});
        } else if (isOneOf(letter, ")]") && open.size() > 1) {
            const int depth = open.back().depth() + 1;
            open.pop_back();
            open.back().deepestInner = std::max(open.back().deepestInner, depth);
        } else if (letter == ',' && open.back().isCall) {
            open.back() = {.isCall = true, .deepestArgument = open.back().depth()};
        } else if (isOneOf(letter, ".,+-*/%<>=!~&|^?")) {
            ++open.back().operators;
        }
        followsName = token.kind == Token::Kind::Word || letter == ']';
        if (std::ssize(open) + open.back().depth() > deepestExpression)
            token.refuse("an expression has more than " + std::to_string(deepestExpression) +
                         " operators or brackets in one chain; split it");
    }
}

std::vector<std::string> outerNames(const Tokens& tokens) {
    std::vector<std::string> names;
    int depth = 0;
    for (const Token& token : tokens) {
        depth += token.bracketChange();
        if (token.kind == Token::Kind::Word && depth == 0) names.emplace_back(token.text);
    }
    return names;
}

} // namespace lacquer::shader
