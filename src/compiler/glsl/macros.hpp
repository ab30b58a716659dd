#pragma once

#include "glsl/tokens.hpp"

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

namespace lacquer::shader {

/// The macros of one shader. They expand as C's do (C99, 6.10.3), without `#` and `...`, and only within the limits:
/// thirty short lines can stand for a billion tokens. Each function throws Error for a mistake or a limit.
class Macros {
public:
    /// Gives one token at a time, and then nothing.
    using Source = std::function<std::optional<Token>()>;
    /// The value of a macro that no file defines, such as `__VERSION__` or `GL_ES`, or nothing if there is none.
    using Predefined = std::function<std::optional<int>(const Token& name)>;

    Macros(TextStore& store, Predefined predefined) : store_(store), predefined_(std::move(predefined)) {}

    /// `line` is all that follows `#define`, and starts with a word.
    void define(std::span<const Token> line);
    void undefine(const Token& name);
    [[nodiscard]] bool isDefined(const Token& name) const;

    /// `source` may define macros as it goes.
    [[nodiscard]] Tokens expand(const Source& source) { return expand(source, Purpose::Code); }
    /// For the expression of a directive, in which `defined NAME` is 1 or 0.
    [[nodiscard]] Tokens expandCondition(std::span<const Token> line) { return expand(line, Purpose::Condition); }

private:
    enum class Purpose : std::uint8_t { Code, Condition };
    struct Macro;
    class Input;

    Tokens expand(const Source& source, Purpose purpose);
    Tokens expand(std::span<const Token> tokens, Purpose purpose);
    Token plainWord(const Token& word, Input& input, Purpose purpose);
    std::vector<Tokens> argumentsOf(const Macro& macro, const Token& name, Input& input);
    Tokens substitute(const Macro& macro, const Token& name, const std::vector<Tokens>& arguments, Purpose purpose);
    Token paste(const Token& left, const Token& right);
    void spend(std::span<const Token> copied);

    TextStore& store_;
    Predefined predefined_;
    std::unordered_map<std::string_view, std::shared_ptr<Macro>> macros_;
    std::size_t tokensSpent_ = 0;
    std::size_t bytesSpent_ = 0;
    int depth_ = 0; ///< Of calls inside the arguments of calls.
    Token current_; ///< The macro that was last called, at which a limit is reported.
};

} // namespace lacquer::shader
