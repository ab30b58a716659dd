#include "import/shadertoy/entry_point.hpp"

#include "base/errors.hpp"
#include "import/glsl_globals.hpp"

namespace lacquer::importing::shadertoy {
namespace {

struct EntryPoint {
    std::string name;
    std::string parameters;
    std::vector<std::string> types; ///< Of those.

    [[nodiscard]] std::string head() const { return "void " + name + "(" + parameters + ")"; }
};

EntryPoint entryPointOf(Pass::Kind kind) {
    if (kind != Pass::Kind::Cube) return {"mainImage", "out vec4 fragColor, in vec2 fragCoord", {"vec4", "vec2"}};
    return {"mainCubemap",
            "out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir",
            {"vec4", "vec2", "vec3", "vec3"}};
}

// The direction of a texel of a cube's face, as table 8.19 of the OpenGL 4.6 specification lays the faces out.
constexpr std::string_view cubeCall = R"(    vec2 p = 2.0 * gl_FragCoord.xy / iResolution.xy - 1.0;
    vec3 faces[6] = vec3[6](vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y),
                            vec3(p.x, -1.0, -p.y), vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0));
    mainCubemap(color, gl_FragCoord.xy, vec3(0.0), normalize(faces[toy_face]));
)";

/// Browsers on Windows pass an `out` parameter as `inout`, and much code counts on that. A macro can do the same unless
/// the code has another use for the word.
bool usesOutOnlyForParameters(std::span<const Token> tokens) {
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at].text != "out") continue;
        if (!tokens[at].inDirective && tokens[at].parentheses == 0) return false;
        if (tokens[at + 1].text == "in" || (at > 0 && isOneOf(tokens[at - 1].text, {"in", "define"}))) return false;
    }
    return true;
}

/// Very short code makes `mainImage` a macro with parameters, and has no such function. Gives where it does so.
std::optional<std::size_t> entryMacro(const std::string& code, std::span<const Token> tokens) {
    if (std::ranges::any_of(tokens, [](const Token& each) { return each.text == "mainImage" && !each.inDirective; }))
        return std::nullopt;
    for (const Directive& directive : directivesOf(code))
        if (directive.name == "define" && directive.argument.starts_with("mainImage(")) return directive.begin;
    return std::nullopt;
}

/// A `#line` after which errors name the line that `offset` is on. Empty if the code has none before that.
std::string lineDirectiveAt(std::string_view code, std::size_t offset) {
    std::string result;
    for (const Directive& directive : directivesOf(code.substr(0, offset))) {
        if (directive.name != "line") continue;
        const std::string_view number = directive.argument.substr(0, directive.argument.find(' '));
        const auto below = std::ranges::count(code.substr(directive.end, offset - directive.end), '\n') - 1;
        result = "#line " + std::to_string(parseInteger(number).value_or(1) + below) +
                 std::string(directive.argument.substr(number.size())) + "\n";
    }
    return result;
}

/// A function with a body.
struct Definition {
    const shader::Token* name;
    std::vector<std::string> types{}; ///< Of its parameters.
};

/// Nothing if the brackets do not pair up.
std::optional<std::vector<Definition>> definitionsIn(const shader::Tokens& tokens) {
    std::vector<Definition> definitions;
    Definition next{};
    int depth = 0;
    bool awaitsType = false;
    for (std::size_t at = 1; at < tokens.size() && depth >= 0; ++at) {
        const std::string_view text = tokens[at].text;
        if (depth == 0 && text == "(") next = {&tokens[at - 1]};
        if (depth == 0 && text == "{" && tokens[at - 1].text == ")" && next.name) definitions.push_back(next);
        depth += tokens[at].bracketChange();
        if (depth == 1 && isOneOf(text, {"(", ","})) {
            awaitsType = true;
        } else if (awaitsType && !isOneOf(text, {"const", "in", "out", "inout", "highp"})) {
            next.types.emplace_back(text);
            awaitsType = false;
        }
    }
    return depth == 0 ? std::optional(std::move(definitions)) : std::nullopt;
}

} // namespace

Main mainFor(Pass::Kind kind, const std::string& code) {
    const std::vector<Token> tokens = tokenize(code);
    EntryPoint entry = entryPointOf(kind);
    Main main{"out vec4 toy_color;\n"};
    if (usesOutOnlyForParameters(tokens)) main.beforeCode += "#define out inout\n";
    if (const std::optional<std::size_t> macro = kind == Pass::Kind::Cube ? std::nullopt : entryMacro(code, tokens)) {
        entry.name = "toy_image";
        main.afterCode = "\n" + lineDirectiveAt(code, *macro) +
                         "void toy_image(out vec4 toy_result, vec2 toy_at) { mainImage(toy_result, toy_at); }\n";
    }
    if (kind == Pass::Kind::Cube) main.beforeCode += std::string("uniform int ") + faceUniform + ";\n";
    main.beforeCode += entry.head() + ";\nvoid main() {\n    vec4 color = vec4(0.0);\n";
    main.beforeCode +=
        kind == Pass::Kind::Cube ? std::string(cubeCall) : "    " + entry.name + "(color, gl_FragCoord.xy);\n";
    main.beforeCode +=
        kind == Pass::Kind::Image ? "    toy_color = vec4(color.rgb, 1.0);\n}\n" : "    toy_color = color;\n}\n";
    return main;
}

void requireEntryPoint(const Pass& pass, const format::SourceFile& added, const Bundle& bundle) {
    if (!bundle.runsInPlace()) return;
    const std::optional<shader::Preprocessed> text = preprocessed(added, bundle.sources());
    const std::optional<std::vector<Definition>> definitions = text ? definitionsIn(text->tokens) : std::nullopt;
    if (!definitions) return; // Compiling it says what is wrong.

    const EntryPoint entry = entryPointOf(pass.kind);
    const Definition* nearest = nullptr;
    for (const Definition& each : *definitions) {
        const std::string_view name = each.name->text;
        if (name == "toy_image" || (name == entry.name && each.types == entry.types)) return;
        if (name == entry.name || (nearest == nullptr && nearestName(name, {&entry.name, 1}))) nearest = &each;
    }
    if (nearest == nullptr) fail(pass.where, "the code has no function " + quote(entry.head()));
    fail(nearest->name->where(),
         "this " + quote(nearest->name->text) + " is never called; the code needs " + quote(entry.head()));
}

} // namespace lacquer::importing::shadertoy
