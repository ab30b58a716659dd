#include "glsl/macros.hpp"

#include <lacquer/detail/text.hpp>

#include <utility>

namespace lacquer::shader {
namespace {

constexpr std::size_t mostExpandedTokens = 1'000'000;
constexpr int deepestMacroCall = 256;

void refuseReserved(const Token& name) {
    if (name.text.starts_with("GL_")) name.refuse("the names of macros that start with GL_ are reserved");
    for (const char* builtin : {"defined", "__LINE__", "__FILE__", "__VERSION__"})
        if (name.text == builtin) name.refuse(quote(builtin) + " is built in, and cannot be changed");
}

} // namespace

struct Macros::Macro {
    bool takesArguments = false;
    std::unordered_map<std::string_view, std::size_t> parameters{}; ///< Each one's position.
    Tokens body{};
    bool isExpanding = false;

    /// `line` starts with the opening bracket. Gives what follows the closing one.
    std::span<const Token> readParameters(std::span<const Token> line) {
        takesArguments = true;
        if (line.size() > 1 && line[1].text == ")") return line.subspan(2);
        for (std::size_t at = 1; at + 1 < line.size() && line[at].kind == Token::Kind::Word; at += 2) {
            if (!parameters.emplace(line[at].text, parameters.size()).second)
                line[at].refuse("the macro has two parameters named " + quote(line[at].text));
            if (line[at + 1].text == ")") return line.subspan(at + 2);
            if (line[at + 1].text != ",") break;
        }
        line[0].refuse("the parameters of a macro are names with commas between them, as in F(a, b)");
    }

    [[nodiscard]] bool isSameAs(const Macro& other) const {
        return takesArguments == other.takesArguments && parameters == other.parameters &&
               std::ranges::equal(body, other.body, {}, &Token::text, &Token::text);
    }
};

/// The tokens that are still to be looked at: what macros gave, the latest first, and then the source.
class Macros::Input {
public:
    explicit Input(const Source& source) : source_(source) {}

    std::optional<Token> next() {
        if (returned_) return std::exchange(returned_, std::nullopt);
        for (; !expansions_.empty(); expansions_.pop_back()) {
            auto& [macro, tokens, taken] = expansions_.back();
            if (taken < tokens.size()) return tokens[taken++];
            macro->isExpanding = false;
        }
        return source_();
    }

    /// Takes the next token if it has this text.
    bool accept(std::string_view text) {
        returned_ = next();
        if (!returned_ || returned_->text != text) return false;
        returned_.reset();
        return true;
    }

    void push(std::shared_ptr<Macro> macro, Tokens tokens) {
        macro->isExpanding = true;
        expansions_.push_back({std::move(macro), std::move(tokens)});
    }

private:
    struct Expansion {
        std::shared_ptr<Macro> macro;
        Tokens tokens;
        std::size_t taken = 0;
    };

    const Source& source_;
    std::vector<Expansion> expansions_;
    std::optional<Token> returned_;
};

void Macros::define(std::span<const Token> line) {
    const Token& name = line[0];
    refuseReserved(name);
    Macro macro;
    std::span<const Token> body = line.subspan(1);
    const bool bracketTouchesName =
        !body.empty() && body[0].text == "(" && body[0].text.data() == name.text.data() + name.text.size();
    if (bracketTouchesName) body = macro.readParameters(body);
    if (!body.empty() && (body.front().text == "##" || body.back().text == "##"))
        name.refuse("'##' needs a token on each side");
    macro.body.assign(body.begin(), body.end());

    std::shared_ptr<Macro>& known = macros_[name.text];
    if (!known)
        known = std::make_shared<Macro>(std::move(macro));
    else if (!known->isSameAs(macro))
        name.refuse("the macro " + quote(name.text) + " is already defined, and differently");
}

void Macros::undefine(const Token& name) {
    refuseReserved(name);
    macros_.erase(name.text);
}

bool Macros::isDefined(const Token& name) const { return macros_.contains(name.text) || predefined_(name); }

Tokens Macros::expand(const Source& source, Purpose purpose) {
    Tokens result;
    Input input(source);
    while (std::optional<Token> token = input.next()) {
        if (token->kind != Token::Kind::Word || token->neverExpands) {
            result.push_back(*token);
            continue;
        }
        const auto found = macros_.find(token->text);
        if (found == macros_.end()) {
            result.push_back(plainWord(*token, input, purpose));
            continue;
        }
        std::shared_ptr<Macro> macro = found->second; // Looking ahead may come upon an #undef.
        token->neverExpands = macro->isExpanding;
        if (token->neverExpands || (macro->takesArguments && !input.accept("("))) {
            result.push_back(*token);
            continue;
        }
        current_ = *token;
        Tokens replacement = substitute(*macro, *token, argumentsOf(*macro, *token, input), purpose);
        input.push(std::move(macro), std::move(replacement));
    }
    return result;
}

Tokens Macros::expand(std::span<const Token> tokens, Purpose purpose) {
    if (++depth_ > deepestMacroCall)
        current_.refuse("calls of macros are nested deeper than " + std::to_string(deepestMacroCall));
    auto at = tokens.begin();
    Tokens result = expand([&] { return at == tokens.end() ? std::nullopt : std::optional(*at++); }, purpose);
    --depth_;
    return result;
}

/// What a word that names none of the shader's own macros stands for.
Token Macros::plainWord(const Token& word, Input& input, Purpose purpose) {
    if (purpose == Purpose::Condition && word.text == "defined") {
        const bool bracketed = input.accept("(");
        const std::optional<Token> name = input.next();
        if (!name || name->kind != Token::Kind::Word || (bracketed && !input.accept(")")))
            word.refuse("'defined' needs the name of a macro, as in defined(NAME)");
        return word.replacedBy(isDefined(*name) ? "1" : "0", Token::Kind::Number);
    }
    const std::optional<int> value = predefined_(word);
    return value ? word.replacedBy(store_.emplace_back(std::to_string(*value)), Token::Kind::Number) : word;
}

/// The opening bracket has been taken.
std::vector<Tokens> Macros::argumentsOf(const Macro& macro, const Token& name, Input& input) {
    if (!macro.takesArguments) return {};
    std::vector<Tokens> arguments(1);
    for (int open = 1;;) {
        std::optional<Token> token = input.next();
        if (!token) name.refuse("the call of the macro " + quote(name.text) + " is never closed");
        spend({&*token, 1});
        open += token->text == "(" ? 1 : token->text == ")" ? -1 : 0;
        if (open == 0) break;
        // By the time that the argument is expanded, the macro that gave this token may have ended.
        if (const auto found = macros_.find(token->text); found != macros_.end() && found->second->isExpanding)
            token->neverExpands = true;
        if (open == 1 && token->text == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(*token);
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) return {};
    if (arguments.size() != macro.parameters.size())
        name.refuse("the macro " + quote(name.text) + " takes " + counted(macro.parameters.size(), "argument") +
                    ", not " + std::to_string(arguments.size()));
    return arguments;
}

Tokens Macros::substitute(const Macro& macro, const Token& name, const std::vector<Tokens>& arguments,
                          Purpose purpose) {
    spend(macro.body);
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens result;
    std::size_t leftStart = 0; // Where the left side of a ## starts. An empty argument makes it empty.
    for (std::size_t at = 0; at < macro.body.size(); ++at) {
        const Token own = name.replacedBy(macro.body[at].text, macro.body[at].kind);
        if (own.text == "##") continue;
        const bool pastesLeft = at > 0 && macro.body[at - 1].text == "##";
        const bool pastesRight = at + 1 < macro.body.size() && macro.body[at + 1].text == "##";

        std::span<const Token> piece(&own, 1);
        if (const auto parameter = macro.parameters.find(own.text); parameter != macro.parameters.end()) {
            const std::size_t position = parameter->second;
            piece = arguments[position];
            if (!pastesLeft && !pastesRight) {
                if (!expanded[position]) expanded[position] = expand(piece, purpose);
                piece = *expanded[position];
            }
            spend(piece);
        }
        if (!pastesLeft) leftStart = result.size();
        if (result.size() > leftStart && !piece.empty()) {
            result.back() = paste(result.back(), piece.front());
            piece = piece.subspan(1);
        }
        result.insert(result.end(), piece.begin(), piece.end());
    }
    return result;
}

Token Macros::paste(const Token& left, const Token& right) {
    const std::string& text = store_.emplace_back(std::string(left.text).append(right.text));
    const std::optional<Token::Kind> kind = kindOfToken(text);
    if (!kind) left.refuse("'##' gives " + quote(text) + ", which is not one token");
    const Token pasted = left.replacedBy(text, *kind);
    spend({&pasted, 1});
    return pasted;
}

/// Every token that an expansion copies counts, also if it is replaced in turn, so this bounds time as well as memory.
void Macros::spend(std::span<const Token> copied) {
    tokensSpent_ += copied.size();
    for (const Token& token : copied) bytesSpent_ += token.text.size();
    if (tokensSpent_ > mostExpandedTokens)
        current_.refuse("the macros expand past the limit of " + std::to_string(mostExpandedTokens) + " tokens");
    if (bytesSpent_ > limits::textFileBytes)
        current_.refuse("the macros expand past the limit of " + megabytes(limits::textFileBytes));
}

} // namespace lacquer::shader
