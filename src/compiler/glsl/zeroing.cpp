#include "glsl/zeroing.hpp"

#include <lacquer/detail/text.hpp>

#include <span>
#include <unordered_set>

namespace lacquer::shader {
namespace {

bool isPrecision(std::string_view word) { return word == "highp" || word == "mediump" || word == "lowp"; }

/// Whether `word(0)` is a zero of a built-in type.
bool isPlainType(std::string_view word) {
    static const std::vector<std::string> types =
        split("float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 "
              "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4");
    return std::ranges::find(types, word) != types.end();
}

/// Copies tokens, and adds initialisers. A struct or an array has no short way to say zero, so it is copied from a twin
/// that nothing writes: `Hit hit;` becomes `Hit lqZero1, hit = lqZero1;`.
class Zeroer {
public:
    Zeroer(const Tokens& tokens, TextStore& store) : tokens_(tokens), store_(store) {}

    Tokens run() && {
        while (at_ < tokens_.size()) {
            if (braces_ > 0 && startsStatement() && declaresVariables())
                declaration();
            else if (text(at_) == "struct")
                structure();
            else if (braces_ == 0 && text(at_) == "out" && parentheses_ > 0)
                outParameter();
            else
                step();
        }
        return std::move(result_);
    }

private:
    struct Variable {
        std::span<const Token> type; ///< With any size that follows it.
        const Token* name;
        std::span<const Token> size; ///< That follows the name, with its brackets.
    };

    [[nodiscard]] std::string_view text(std::size_t at) const { return at < tokens_.size() ? tokens_[at].text : ""; }
    [[nodiscard]] bool isWord(std::size_t at) const {
        return at < tokens_.size() && tokens_[at].kind == Token::Kind::Word;
    }
    [[nodiscard]] std::span<const Token> between(std::size_t first, std::size_t end) const {
        return std::span(tokens_).subspan(first, end - first);
    }
    void copyUpTo(std::size_t end) {
        for (; at_ < std::min(end, tokens_.size()); ++at_) result_.push_back(tokens_[at_]);
    }
    void add(std::span<const Token> more) { result_.insert(result_.end(), more.begin(), more.end()); }
    void add(std::initializer_list<std::string_view> texts) {
        for (const std::string_view each : texts)
            result_.push_back(result_.back().replacedBy(each, kindOfToken(each).value_or(Token::Kind::Word)));
    }

    /// Past any array sizes that start at `at`.
    [[nodiscard]] std::size_t afterSizes(std::size_t at) const {
        for (int depth = 0; at < tokens_.size() && (depth > 0 || text(at) == "["); ++at) {
            if (text(at) == ";") break;
            depth += tokens_[at].bracketChange();
        }
        return at;
    }

    [[nodiscard]] bool startsStatement() const {
        const std::size_t before = at_ - (isPrecision(text(at_ - 1)) ? 2 : 1);
        if (text(before) == "(") return text(before - 1) == "for";
        for (const char* end : {";", "{", "}", ")", ":", "else"})
            if (text(before) == end) return true;
        return false;
    }

    [[nodiscard]] bool declaresVariables() const {
        return (isPlainType(text(at_)) || structs_.contains(text(at_))) && isWord(afterSizes(at_ + 1));
    }

    [[nodiscard]] static bool isPlain(const Variable& variable) {
        return variable.type.size() == 1 && variable.size.empty() && isPlainType(variable.type[0].text);
    }

    /// Adds the declarator of a twin for the variable, and gives its name.
    std::string_view addTwin(const Variable& variable) {
        const std::string_view twin = store_.emplace_back("lqZero" + std::to_string(++twins_));
        add({twin});
        add(variable.size);
        return twin;
    }

    void declaration() {
        const std::span<const Token> type = between(at_, afterSizes(at_ + 1));
        copyUpTo(at_ + type.size());
        while (isWord(at_)) {
            const std::size_t end = afterSizes(at_ + 1);
            const Variable variable{type, &tokens_[at_], between(at_ + 1, end)};
            if (text(end) != "," && text(end) != ";") {
                skipInitialiser();
            } else if (isPlain(variable)) {
                copyUpTo(end);
                add({"=", type[0].text, "(", "0", ")"});
            } else {
                const std::string_view twin = addTwin(variable);
                add({","});
                copyUpTo(end);
                add({"=", twin});
            }
            if (text(at_) != ",") return;
            copyUpTo(at_ + 1);
        }
    }

    void skipInitialiser() {
        int depth = 0;
        while (at_ < tokens_.size() && text(at_) != ";" && (depth > 0 || text(at_) != ",")) {
            depth += tokens_[at_].bracketChange();
            if (depth < 0) return;
            copyUpTo(at_ + 1);
        }
    }

    /// Its members look like variables, and are not.
    void structure() {
        if (isWord(at_ + 1)) structs_.insert(text(at_ + 1));
        while (at_ < tokens_.size() && text(at_) != "}") copyUpTo(at_ + 1);
        copyUpTo(at_ + 1);
    }

    void outParameter() {
        const std::size_t type = std::min(at_ + (isPrecision(text(at_ + 1)) ? 2 : 1), tokens_.size() - 1);
        const std::size_t name = afterSizes(type + 1);
        if (isWord(name))
            outputs_.push_back({between(type, name), &tokens_[name], between(name + 1, afterSizes(name + 1))});
        copyUpTo(at_ + 1);
    }

    void step() {
        const std::string_view token = text(at_);
        // The braces of a uniform block hold no statements.
        if (token == "{" && (braces_ > 0 || text(at_ - 1) == ")")) ++braces_;
        if (token == "}" && braces_ > 0) --braces_;
        parentheses_ += token == "(" ? 1 : token == ")" ? -1 : 0;
        copyUpTo(at_ + 1);
        if (token == "{" && braces_ == 1)
            for (const Variable& output : outputs_) zero(output);
        if (token == "{" || token == ";") outputs_.clear();
    }

    void zero(const Variable& output) {
        if (isPlain(output)) return add({output.name->text, "=", output.type[0].text, "(", "0", ")", ";"});
        add(output.type);
        const std::string_view twin = addTwin(output);
        add({";", output.name->text, "=", twin, ";"});
    }

    const Tokens& tokens_;
    TextStore& store_;
    Tokens result_;
    std::size_t at_ = 0;
    int braces_ = 0; ///< Of a function's body, and those within it.
    int parentheses_ = 0;
    int twins_ = 0;
    std::unordered_set<std::string_view> structs_;
    std::vector<Variable> outputs_; ///< The `out` parameters of the function whose head is being read.
};

} // namespace

void zeroVariables(Preprocessed& shader) { shader.tokens = Zeroer(shader.tokens, *shader.store).run(); }

} // namespace lacquer::shader
