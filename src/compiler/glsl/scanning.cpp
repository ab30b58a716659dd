#include "glsl/scanning.hpp"

#include <lacquer/diagnostic.hpp>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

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

bool isInWord(char letter) { return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0; }

std::size_t pastComment(std::string_view glsl, std::size_t at) {
    const bool block = glsl.compare(at, 2, "/*") == 0;
    if (!block && glsl.compare(at, 2, "//") != 0) return at;
    const std::size_t end = glsl.find(block ? "*/" : "\n", at + 2);
    return end == std::string_view::npos ? glsl.size() : end + (block ? 2 : 1);
}

} // namespace

void checkNesting(std::string_view glsl, const std::string& path) {
    std::vector<Bracket> open(1);
    char previous = ' ';
    for (std::size_t at = 0; at < glsl.size();) {
        if (const std::size_t end = pastComment(glsl, at); end != at) {
            at = end;
            continue;
        }
        const char letter = glsl[at++];
        const bool member =
            letter == '.' && at < glsl.size() && std::isalpha(static_cast<unsigned char>(glsl[at])) != 0;
        if (isOneOf(letter, ";{}#")) {
            open.assign(1, {.isCall = true});
        } else if (letter == '(' || letter == '[') {
            open.back().operators += letter == '[' ? 1 : 0;
            open.push_back({.isCall = isInWord(previous) || previous == ']'});
        } else if (isOneOf(letter, ")]") && open.size() > 1) {
            const int depth = open.back().depth() + 1;
            open.pop_back();
            open.back().deepestInner = std::max(open.back().deepestInner, depth);
        } else if (letter == ',' && open.back().isCall) {
            open.back() = {.isCall = true, .deepestArgument = open.back().depth()};
        } else if (member || isOneOf(letter, ",+-*/%<>=!~&|^?")) {
            ++open.back().operators;
        }
        if (!isOneOf(letter, " \t\n")) previous = letter;
        if (std::ssize(open) + open.back().depth() > deepestExpression)
            throw Error(Error::Cause::InvalidFile,
                        "an expression has more than " + std::to_string(deepestExpression) +
                            " operators or brackets in one chain; split it",
                        {path, 1 + static_cast<int>(std::ranges::count(glsl.substr(0, at), '\n'))});
    }
}

std::vector<std::string> wordsOf(std::string_view glsl) {
    std::set<std::string> words;
    std::string word;
    for (const char letter : glsl) {
        if (isInWord(letter))
            word += letter;
        else if (!word.empty())
            words.insert(std::exchange(word, {}));
    }
    return {words.begin(), words.end()};
}

std::vector<std::string> outerNames(std::string_view preprocessed) {
    std::vector<std::string> names;
    std::string word;
    int depth = 0;
    bool inDirective = false;
    for (const char letter : preprocessed) {
        inDirective = letter == '#' || (inDirective && letter != '\n');
        if (isInWord(letter) && depth == 0 && !inDirective)
            word += letter;
        else if (!word.empty())
            names.push_back(std::exchange(word, {}));
        if (!inDirective) depth += isOneOf(letter, "({[") ? 1 : isOneOf(letter, ")}]") ? -1 : 0;
    }
    return names;
}

} // namespace lacquer::shader
