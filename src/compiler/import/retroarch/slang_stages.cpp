#include "import/retroarch/slang_stages.hpp"

#include "import/glsl_globals.hpp"

#include <unordered_map>
#include <unordered_set>

namespace lacquer::importing::retroarch {
namespace {

/// By these, RetroArch tells a shader which of the later uniforms it has.
constexpr std::string_view featureMacros = "#define _HAS_ORIGINALASPECT_UNIFORMS\n"
                                           "#define _HAS_FRAMETIME_UNIFORMS\n"
                                           "#define _HAS_SENSOR_UNIFORMS\n";

const Words numberTypes = {"uint", "int", "float"};
const Words rewrittenUniforms = {"MVP", "FrameCount", "FrameTimeDelta"};

/// The stage with its includes written out.
std::string wholeStage(const SlangFile& shader, Stage stage) {
    std::string text = shader.version + "\n" + std::string(featureMacros);
    bool active = true;
    forEachPiece(shader, [&](const SlangFile::Piece& piece) {
        if (active) text += piece.code;
        if (piece.stage) active = piece.stage == stage;
    });
    return text;
}

struct Reached {
    std::unordered_set<std::string_view> words{"main"};
    std::unordered_set<std::string_view> members{}; ///< Those that follow a dot.
};

/// The words in the body of `main`, and in those of the functions that these name in turn.
Reached wordsReached(const shader::Tokens& tokens) {
    std::unordered_multimap<std::string_view, std::span<const shader::Token>> bodies;
    std::string_view function;
    std::size_t opening = 0;
    int depth = 0;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (depth == 0 && tokens[at].text == "(") function = tokens[at - 1].text;
        if (depth == 0) opening = at;
        depth += tokens[at].bracketChange();
        if (depth == 0 && tokens[at].text == "}" && tokens[opening - 1].text == ")")
            bodies.emplace(function, std::span(tokens).subspan(opening, at - opening));
    }
    Reached reached;
    for (std::vector<std::string_view> open{"main"}; !open.empty();) {
        const auto [first, end] = bodies.equal_range(open.back());
        open.pop_back();
        for (auto entry = first; entry != end; ++entry) {
            const std::span<const shader::Token> body = entry->second;
            for (std::size_t at = 1; at < body.size(); ++at) {
                if (body[at].kind != shader::Token::Kind::Word) continue;
                if (body[at - 1].text == ".")
                    reached.members.insert(body[at].text);
                else if (reached.words.insert(body[at].text).second)
                    open.push_back(body[at].text);
            }
        }
    }
    return reached;
}

/// Whether the block that opens at `at` has a name after it, by which its members are read.
bool hasInstanceName(const shader::Tokens& tokens, std::size_t at) {
    while (at + 2 < tokens.size() && tokens[at].text != "}") ++at;
    return tokens[at + 1].text != ";";
}

/// A name is mentioned if it stands anywhere but in its declaration.
void noteMentions(const shader::Tokens& tokens, Mentions& mentions) {
    std::unordered_set<std::string_view> used;
    std::vector<std::pair<std::string_view, Names*>> declared;
    const Reached reached = wordsReached(tokens);
    Names* declaring = nullptr;
    bool readByDot = false;
    std::string_view numberType = "uint"; // The last that a declaration named.
    int depth = 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        const shader::Token& token = tokens[at];
        depth += token.bracketChange();
        if (token.text == "uniform" || (declaring && token.text == "{")) {
            const bool isBlock = token.text == "{";
            declaring = isBlock ? &mentions.uniforms : &mentions.samplers;
            readByDot = isBlock && hasInstanceName(tokens, at);
        }
        if (depth == 0 && (token.text == ";" || token.text == "}")) declaring = nullptr;
        if (token.kind != shader::Token::Kind::Word) continue;
        if (declaring && isOneOf(token.text, numberTypes)) numberType = token.text;
        if (!declaring || !isOneOf(tokens[at + 1].text, {";", ","})) {
            used.insert(token.text);
            continue;
        }
        declared.emplace_back(token.text, declaring);
        if ((readByDot ? reached.members : reached.words).contains(token.text)) mentions.reached.emplace(token.text);
        if (token.text == "FrameCount") mentions.frameCountType = numberType;
        if (token.text == "FrameTimeDelta") mentions.frameTimeType = numberType;
    }
    for (const auto& [name, names] : declared)
        if (used.contains(name)) names->emplace(name);
    for (const char* word : {"gl_FragCoord", "dFdy", "dFdyFine", "dFdyCoarse"})
        mentions.dependsOnRows |= used.contains(word);
}

/// Replaces runs of tokens. Every line keeps its number.
class Rewriter {
public:
    explicit Rewriter(std::string_view source) : source_(source), tokens_(tokenize(source)) {}

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }
    /// Empty before the first token and after the last.
    [[nodiscard]] std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : ""; }

    /// Whether the name at `at` is being declared, alone or in a list such as `uint a, b;`.
    [[nodiscard]] bool declares(std::size_t at) const {
        while ((*this)[at - 1] == "," && tokens_[at].parentheses == 0 && isIdentifier((*this)[at - 2])) at -= 2;
        return isOneOf((*this)[at - 1], {"mat4", "uint", "int", "float", "define"});
    }

    /// The last token on the line of the one at `at`.
    [[nodiscard]] std::size_t endOfLine(std::size_t at) const {
        const std::size_t end = source_.find('\n', tokens_[at].offset);
        while (at + 1 < size() && tokens_[at + 1].offset < end) ++at;
        return at;
    }

    /// Runs must come in order. One that overlaps the last is left alone.
    void replace(std::size_t first, std::size_t last, const std::string& text) {
        const std::size_t begin = tokens_[first].offset;
        const std::size_t end = tokens_[last].offset + tokens_[last].text.size();
        if (begin < copied_) return;
        result_.append(source_.substr(copied_, begin - copied_)).append(text);
        for (auto lines = std::ranges::count(source_.substr(begin, end - begin), '\n'); lines > 0; --lines)
            result_ += tokens_[first].inDirective ? "\\\n" : "\n";
        copied_ = end;
    }

    [[nodiscard]] std::string finish() && { return std::move(result_.append(source_.substr(copied_))); }

private:
    std::string_view source_;
    std::vector<Token> tokens_;
    std::string result_;
    std::size_t copied_ = 0;
};

/// `layout(location = 0) in vec4 Position;` becomes a variable that starts as RetroArch would give it. Both inputs run
/// from 0 to 1, from the top left.
void rewriteVertexInput(Rewriter& text, std::size_t layout) {
    constexpr std::size_t close = 5; // In `layout ( location = 0 )`.
    const std::string location(text[layout + close - 1]);
    if (text[layout + 2] != "location" || text[layout + close + 1] != "in" || !isOneOf(location, {"0", "1"})) return;
    const std::size_t type = layout + close + (isOneOf(text[layout + close + 2], {"lowp", "mediump", "highp"}) ? 3 : 2);
    if (text[type + 2] != ";") return;
    const std::string input = location == "0" ? "slangPosition" : "slangTexCoord";
    const std::string typeName(text[type]);
    text.replace(layout, type + 1,
                 "layout(location = " + location + ") in vec2 " + input + "; " + typeName + " " +
                     std::string(text[type + 1]) + " = " + typeName + "(SLANG_PLACE(" +
                     (location == "0" ? "(" + input + " * 0.5 + 0.5)" : input) + "))");
}

/// Makes a float of the one name, and leaves the others of its declaration as they are.
void declareAsFloat(Rewriter& text, std::size_t at, const std::string& type) {
    const bool endsList = text[at + 1] == ";";
    text.replace(at - 1, at + 1,
                 (text[at - 1] == "," ? "; float " : "float ") + std::string(text[at]) + ";" +
                     (endsList ? "" : " " + type + " "));
}

/// `MVP` becomes a constant, so that the quad is seen to stay in place and the step can fuse. `FrameCount` wraps, and
/// `FrameTimeDelta` turns from seconds into microseconds. Each keeps the type that it is declared with.
void rewriteUniform(Rewriter& text, std::size_t at, const Variant& variant) {
    const std::string name(text[at]);
    if (text.declares(at)) {
        if (name == "FrameTimeDelta" && text[at - 1] != "define" && isOneOf(text[at + 1], {";", ","}))
            declareAsFloat(text, at, variant.frameTimeType);
        return;
    }
    const bool isMember = text[at - 1] == "." && isIdentifier(text[at - 2]) && text[at - 3] != ".";
    const bool isAssigned = text[at + 1] == "=" && text[at + 2] != "=";
    if ((!isMember && !variant.bareUniforms.contains(name)) || isAssigned) return;
    const std::size_t first = isMember ? at - 2 : at;
    const std::string value = isMember ? std::string(text[first]) + "." + name : name;
    if (name == "MVP") text.replace(first, at, "SLANG_MVP");
    if (name == "FrameTimeDelta") text.replace(first, at, variant.frameTimeType + "(round(" + value + " * 1e6))");
    if (name == "FrameCount" && variant.frameCountMod > 0)
        text.replace(first, at,
                     variant.frameCountType + "(uint(" + value + ") % " + std::to_string(variant.frameCountMod) + "u)");
}

std::string prelude(const SlangFile& shader, Stage stage, Rows rows) {
    std::string text =
        shader.version + "\n" + std::string(featureMacros) + "#define SLANG_MVP mat4(2, 0, 0, 0, " +
        (rows == Rows::Upright ? "0, -2, 0, 0, 0, 0, 2, 0, -1, 1, 0, 1)\n" : "0, 2, 0, 0, 0, 0, 2, 0, -1, -1, 0, 1)\n");
    if (stage != Stage::Vertex) return text;
    if (shader.version.ends_with("es")) text += "#extension GL_EXT_shader_non_constant_global_initializers : enable\n";
    return text + "#define SLANG_PLACE(at) vec4(at.x, " + (rows == Rows::Upright ? "1.0 - " : "") + "at.y, 0.0, 1.0)\n";
}

} // namespace

const Mentions& SlangStages::mentions(const SlangFile& shader) {
    const auto [entry, isNew] = mentions_.try_emplace(&shader);
    if (!isNew) return entry->second;
    format::Sources none(nullptr); // The text includes nothing.
    for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
        const format::SourceFile file{shader.path, wholeStage(shader, stage)};
        const std::optional<shader::Preprocessed> text = preprocessed(file, none);
        if (!text) return entry->second = Mentions{};
        noteMentions(text->tokens, entry->second);
    }
    return entry->second;
}

std::string SlangStages::add(const SlangFile& shader, Stage stage, Rows rows, int frameCountMod) {
    const Mentions& declared = mentions(shader);
    Variant variant{stage,
                    frameCountMod,
                    declared.frameCountType,
                    declared.frameTimeType,
                    {rewrittenUniforms.begin(), rewrittenUniforms.end()}};
    bool hasStage = false;
    forEachPiece(shader, [&](const SlangFile::Piece& piece) {
        hasStage |= piece.stage == stage;
        std::erase_if(variant.bareUniforms,
                      [&](const std::string& name) { return piece.code.find("." + name) != std::string::npos; });
    });
    if (!hasStage)
        fail({shader.path},
             std::string("there is no #pragma stage ") + (stage == Stage::Vertex ? "vertex" : "fragment"));
    bool active = true;
    return bundle_.addFile(stemOf(shader.path), stageNames(stage).extension,
                           prelude(shader, stage, rows) + bundle_.lineDirective(shader.path, 1) +
                               textOf(shader, variant, active));
}

std::string SlangStages::textOf(const SlangFile& file, const Variant& variant, bool& active) {
    std::string source;
    // Errors name the lines of the original, so in place the other stage's lines stay, though empty.
    const auto skip = [&](std::ptrdiff_t lines) { source.append(bundle_.runsInPlace() ? lines : 0, '\n'); };
    for (const SlangFile::Piece& piece : file.pieces) {
        if (active && (bundle_.runsInPlace() || piece.code != "\n"))
            source += piece.code;
        else
            skip(std::ranges::count(piece.code, '\n'));
        if (piece.stage) active = piece.stage == variant.stage;
        if (!piece.included) continue;
        const auto [entry, isNew] = included_.try_emplace({piece.included, variant, active});
        Included& included = entry->second;
        if (isNew) {
            const std::string text = textOf(*piece.included, variant, active);
            included.endsActive = active;
            if (text.find_first_not_of(" \t\n") != std::string::npos)
                included.directive = bundle_.includeDirective(bundle_.addFile(
                    stemOf(piece.included->path), "glsl", bundle_.lineDirective(piece.included->path, 1) + text));
        }
        active = included.endsActive;
        source += included.directive;
        if (included.directive.empty()) skip(1);
    }

    Rewriter text(source);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == "layout" && variant.stage == Stage::Vertex) rewriteVertexInput(text, at);
        if (text[at] == "include" && text[at - 1] == "#")
            at = text.endOfLine(at);
        else if (isOneOf(text[at], rewrittenUniforms))
            rewriteUniform(text, at, variant);
    }
    return std::move(text).finish();
}

} // namespace lacquer::importing::retroarch
