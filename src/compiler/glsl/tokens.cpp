#include "glsl/tokens.hpp"

#include <algorithm>
#include <array>

namespace lacquer::shader {
namespace {

// Longer ones come first.
constexpr auto longOperators =
    std::to_array<std::string_view>({"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                     "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"});

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isWordLetter(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// All that could belong to a number. glslang says later whether it is one.
std::size_t numberLength(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char letter = text[length];
        const bool afterExponent = !hexadecimal && (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (!isWordLetter(letter) && letter != '.' && !(afterExponent && (letter == '+' || letter == '-'))) break;
    }
    return length;
}

/// The token that `text` starts with, without a place.
Token firstToken(std::string_view text) {
    const auto token = [&](std::size_t length, Token::Kind kind) {
        return Token{.text = text.substr(0, length), .kind = kind};
    };
    if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1])))
        return token(numberLength(text), Token::Kind::Number);
    if (isWordLetter(text[0]))
        return token(std::ranges::find_if_not(text, isWordLetter) - text.begin(), Token::Kind::Word);
    if (text[0] == '"') {
        const std::size_t close = text.find_first_of("\"\n", 1);
        if (close != std::string_view::npos && text[close] == '"') return token(close + 1, Token::Kind::Quoted);
    }
    if (std::string_view("()[]{}.,;:?~").find(text[0]) != std::string_view::npos)
        return token(1, Token::Kind::Punctuation);
    if (std::string_view("+-*/%<>=!&|^#").find(text[0]) != std::string_view::npos) {
        const auto longer = std::ranges::find_if(longOperators, [&](auto each) { return text.starts_with(each); });
        return token(longer == longOperators.end() ? 1 : longer->size(), Token::Kind::Punctuation);
    }
    std::size_t length = 1;
    while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length; // The rest of a UTF-8 character.
    return token(length, Token::Kind::Stray);
}

} // namespace

Token Token::replacedBy(std::string_view newText, Kind newKind) const { return {newText, file, line, newKind}; }

int Token::bracketChange() const {
    const char first = text[0];
    return first == '(' || first == '[' || first == '{' ? 1 : first == ')' || first == ']' || first == '}' ? -1 : 0;
}

void Token::refuse(std::string message) const { throw Error(Error::Cause::InvalidFile, std::move(message), where()); }

Lexer::Lexer(std::string_view text, const std::string& file, TextStore& store) : file_(&store.emplace_back(file)) {
    std::string& joined = store.emplace_back();
    for (std::size_t joint = 0; (joint = text.find("\\\n")) != std::string_view::npos; text.remove_prefix(joint + 2))
        joints_.push_back(joined.append(text.substr(0, joint)).size());
    text_ = joined.append(text);
}

void Lexer::advance(std::size_t to) {
    line_ += static_cast<int>(std::ranges::count(text_.substr(at_, to - at_), '\n'));
    for (at_ = to; !joints_.empty() && joints_.front() <= at_; joints_.pop_front()) ++line_;
}

void Lexer::skipSpace() {
    for (;;) {
        advance(std::min(text_.find_first_not_of(" \t\f\v", at_), text_.size()));
        const std::string_view rest = text_.substr(at_);
        if (rest.starts_with("//")) return advance(std::min(text_.find('\n', at_), text_.size()));
        if (!rest.starts_with("/*")) return;
        const std::size_t close = text_.find("*/", at_ + 2);
        if (close == std::string_view::npos)
            throw Error(Error::Cause::InvalidFile, "this comment is never closed", {*file_, line_});
        advance(close + 2);
    }
}

std::optional<Token> Lexer::next() {
    skipSpace();
    if (at_ == text_.size() || text_[at_] == '\n') return std::nullopt;
    Token token = firstToken(text_.substr(at_));
    token.file = file_;
    token.line = line_;
    advance(at_ + token.text.size());
    return token;
}

Tokens Lexer::restOfLine() {
    Tokens tokens;
    while (const std::optional<Token> token = next()) tokens.push_back(*token);
    return tokens;
}

bool Lexer::nextLine() {
    if (at_ == text_.size()) return false;
    advance(at_ + 1);
    return true;
}

void Lexer::renumber(int nextNumber, const std::string& file) {
    line_ = nextNumber - 1;
    file_ = &file;
}

std::optional<Token::Kind> kindOfToken(std::string_view text) {
    const Token first = firstToken(text);
    return first.text.size() == text.size() ? std::optional(first.kind) : std::nullopt;
}

} // namespace lacquer::shader
