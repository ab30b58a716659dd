#pragma once

#include <lacquer/diagnostic.hpp>

#include <deque>
#include <optional>

namespace lacquer::shader {

/// Owns the text and the file names that tokens point at. What it holds never moves.
using TextStore = std::deque<std::string>;

/// One token of GLSL, and the place where its author wrote it, or wrote the macro that gave it.
struct Token {
    enum class Kind : std::uint8_t {
        Word,
        Number,
        Punctuation,
        Quoted,    ///< With its quotes. Only directives can use it.
        Stray,     ///< A character that GLSL does not have.
        Directive, ///< A whole `#extension` or `#pragma` line, which the preprocessor hands on.
    };

    std::string_view text{};
    const std::string* file = nullptr;
    int line = 0;
    Kind kind = Kind::Punctuation;
    bool neverExpands = false; ///< It named a macro inside that macro's own expansion.

    /// Another token, at this one's place.
    [[nodiscard]] Token replacedBy(std::string_view newText, Kind newKind) const;
    /// 1 if it opens a bracket of any kind, -1 if it closes one, and otherwise 0.
    [[nodiscard]] int bracketChange() const;
    [[nodiscard]] Location where() const { return {*file, line}; }
    /// Throws Error at its place.
    [[noreturn]] void refuse(std::string message) const;
};

using Tokens = std::vector<Token>;

/// Cuts text into tokens, a line at a time. A line goes on after a backslash at its end, and through a block comment.
class Lexer {
public:
    Lexer(std::string_view text, const std::string& file, TextStore& store);

    /// The next token of this line, or nothing at the line's end. Throws Error if a comment never ends.
    [[nodiscard]] std::optional<Token> next();
    [[nodiscard]] Tokens restOfLine();
    /// At the end of a line, moves to the next. False if there is none.
    [[nodiscard]] bool nextLine();
    /// At the end of a line, does what `#line` does: gives the next line this number, in this file.
    void renumber(int nextNumber, const std::string& file);

private:
    void advance(std::size_t to);
    void skipSpace();

    std::string_view text_;          ///< With continued lines joined.
    std::deque<std::size_t> joints_; ///< Where they were joined, from `at_` on.
    std::size_t at_ = 0;
    const std::string* file_;
    int line_ = 1;
};

/// The kind of the one token that is all of `text`, or nothing if it is not one token.
[[nodiscard]] std::optional<Token::Kind> kindOfToken(std::string_view text);

} // namespace lacquer::shader
