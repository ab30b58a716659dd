#pragma once

// Foreign GLSL is adapted by what is put around it: declarations, helper functions and macros. This file finds out
// which of those a source needs, from its tokens alone.

#include "glsl/front_end.hpp"
#include "import/words.hpp"

#include <cstdint>
#include <map>
#include <span>

namespace lacquer::importing {

using shader::Stage;

struct StageNames {
    const char* key; ///< In a step.
    const char* extension;
    const char* ogreMacro;
};

[[nodiscard]] const StageNames& stageNames(Stage stage);

/// The newest rules for implicit conversions take the most of what drivers let through in older shaders.
inline constexpr std::string_view versionLine = "#version 450\n";

/// A word, or one other character. Comments and white space give none.
struct Token {
    std::string_view text;
    std::size_t offset = 0;
    int braces = 0; ///< How many are open around it.
    int parentheses = 0;
    bool inDirective = false;
};

/// Tokens and directives view `source`.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);
[[nodiscard]] Names wordsOf(std::string_view source);

struct Directive {
    std::string_view name{};
    std::string_view argument{}; ///< From its next token to its last on that line.
    std::size_t begin = 0;
    std::size_t end = 0;
};

[[nodiscard]] std::vector<Directive> directivesOf(std::string_view source);
/// Renames these uniforms and vertex inputs where they are declared, so that a prelude can define them instead.
[[nodiscard]] std::string withoutDeclarations(std::string_view source, const Names& names);

/// The names of the built-in uniforms that a prelude may declare.
[[nodiscard]] Names builtinUniforms();

/// A piece of a prelude. It may use the pieces before it, and Lacquer's built-in uniforms and inputs.
struct Snippet {
    std::string name;
    std::string code;
};

struct Prelude {
    std::string code{};
    Names builtins{}; ///< Those that it declares.
};

/// The code of the snippets that `wanted` names, and of those that they use.
[[nodiscard]] std::string wantedSnippets(std::span<const Snippet> snippets, Names wanted);
/// The same, after declarations of the built-ins that they use.
[[nodiscard]] Prelude buildPrelude(std::span<const Snippet> snippets, Names wanted);

/// What stood in for GLSL's fixed-function names, given the quad's corner and texture coordinates as `vec4`s.
[[nodiscard]] std::vector<Snippet> fixedFunctionSnippets(Stage stage, const std::string& corner,
                                                         const std::string& coordinates, const std::string& projection);

/// The names of a program that must change: those that have since become keywords, and globals that are named like
/// a built-in that its prelude declares. Each gets an underscore after it, and a number if need be, by a macro.
class Renames {
public:
    Renames() = default;
    /// `source` is all of the program's stages. `declared` are globals that its text may not show.
    Renames(std::string_view source, const Names& declared, const Names& builtins);

    [[nodiscard]] std::string operator()(const std::string& name) const;
    /// The reverse.
    [[nodiscard]] std::string original(const std::string& name) const;
    [[nodiscard]] std::string macros() const;

private:
    std::map<std::string, std::string> newNames_;
};

} // namespace lacquer::importing
