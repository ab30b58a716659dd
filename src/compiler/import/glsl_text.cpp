#include "import/glsl_text.hpp"

#include <algorithm>
#include <array>

namespace lacquer::importing {
namespace {

constexpr std::array builtinDeclarations = std::to_array<std::string_view>({
    "in vec4 position",
    "in vec2 texcoord",
    "in vec2 uv",
    "uniform float time",
    "uniform float deltaTime",
    "uniform vec4 date",
    "uniform vec2 resolution",
    "uniform vec2 texelSize",
    "uniform mat4 projectionMatrix",
    "uniform mat4 inverseProjectionMatrix",
    "uniform mat4 inverseViewMatrix",
    "uniform vec3 cameraPosition",
    "uniform float cameraNear",
    "uniform float cameraFar",
});

// Reserved since GLSL 1.10 or ES 1.00, or reserved all along and let through by some drivers.
const Words laterKeywords = {"active",        "buffer",   "centroid",  "coherent", "common",    "filter",
                             "fixed",         "flat",     "half",      "input",    "invariant", "long",
                             "noperspective", "output",   "partition", "patch",    "precise",   "readonly",
                             "resource",      "restrict", "sample",    "shared",   "short",     "smooth",
                             "subroutine",    "superp",   "this",      "volatile", "writeonly"};

// The same, for words that later GLSL also uses where a name could stand. They count only after a type.
const Words laterWords = {"case",   "default", "double", "layout", "mat2x2", "mat2x3", "mat2x4",
                          "mat3x2", "mat3x3",  "mat3x4", "mat4x2", "mat4x3", "mat4x4", "noise1",
                          "noise2", "noise3",  "noise4", "switch", "uint"};
const Words oldTypes = {"void",  "bool",  "int",   "float", "vec2", "vec3", "vec4",
                        "ivec2", "ivec3", "ivec4", "mat2",  "mat3", "mat4", "sampler2D"};

/// The end of the comment or line continuation at `at`, or `at` if there is none.
std::size_t skipIgnored(std::string_view source, std::size_t at) {
    return source.substr(at, 2) == "\\\n" ? at + 2 : endOfComment(source, at);
}

} // namespace

const StageNames& stageNames(Stage stage) {
    static constexpr std::array names{StageNames{"vertex", "vert", "OGRE_VERTEX_SHADER"},
                                      StageNames{"shader", "frag", "OGRE_FRAGMENT_SHADER"},
                                      StageNames{"compute", "comp", "OGRE_COMPUTE_SHADER"}};
    return names.at(static_cast<std::size_t>(stage));
}

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    Token state;
    for (std::size_t at = 0; at < source.size();) {
        if (const std::size_t after = skipIgnored(source, at); after != at) {
            at = after;
            continue;
        }
        const char first = source[at];
        std::size_t end = at + 1;
        while (isWordCharacter(first) && end < source.size() && isWordCharacter(source[end])) ++end;
        if (first == '#' || first == '\n') state.inDirective = first == '#';
        if (!state.inDirective) {
            state.braces += (first == '{') - (first == '}');
            state.parentheses += (first == '(') - (first == ')');
        }
        state.text = source.substr(at, end - at);
        state.offset = at;
        if (first != ' ' && first != '\t' && first != '\n') tokens.push_back(state);
        at = end;
    }
    return tokens;
}

Names wordsOf(std::string_view source) {
    Names words;
    for (const Token& token : tokenize(source))
        if (isIdentifier(token.text)) words.emplace(token.text);
    return words;
}

std::vector<Directive> directivesOf(std::string_view source) {
    std::vector<Directive> directives;
    std::size_t lineEnd = 0;
    for (const Token& token : tokenize(source)) {
        if (!token.inDirective) continue;
        if (token.text == "#" && token.offset >= lineEnd) {
            directives.push_back({.begin = token.offset, .end = token.offset + 1});
            lineEnd = source.find('\n', token.offset);
        } else if (token.offset < lineEnd) {
            Directive& last = directives.back();
            const std::size_t first = last.argument.empty() ? token.offset : last.end - last.argument.size();
            last.end = token.offset + token.text.size();
            if (last.name.empty())
                last.name = token.text;
            else
                last.argument = source.substr(first, last.end - first);
        }
    }
    return directives;
}

std::string withoutDeclarations(std::string_view source, const Names& names) {
    const std::vector<Token> tokens = tokenize(source);
    std::string result;
    std::size_t copied = 0;
    bool declaring = false;
    for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.inDirective) continue;
        if (isOneOf(token.text, {";", "{", "}", "="})) declaring = false;
        if (isOneOf(token.text, {"uniform", "attribute", "IN"}) || (token.text == "in" && token.parentheses == 0))
            declaring = true;
        if (!declaring || !names.contains(token.text) || !isOneOf(tokens[index + 1].text, {";", ",", "=", "["}))
            continue;
        result.append(source.substr(copied, token.offset - copied)).append("unused_");
        copied = token.offset;
    }
    return result.append(source.substr(copied));
}

Names builtinUniforms() {
    Names names;
    for (const std::string_view declaration : builtinDeclarations)
        if (declaration.starts_with("uniform")) names.insert(split(declaration).back());
    return names;
}

std::string wantedSnippets(std::span<const Snippet> snippets, Names wanted) {
    std::string code;
    for (std::size_t index = snippets.size(); index-- > 0;) {
        const Snippet& snippet = snippets[index];
        if (!wanted.contains(snippet.name)) continue;
        code.insert(0, snippet.code + "\n");
        wanted.merge(wordsOf(snippet.code));
    }
    return code;
}

Prelude buildPrelude(std::span<const Snippet> snippets, Names wanted) {
    const std::string code = wantedSnippets(snippets, std::move(wanted));
    const Names used = wordsOf(code);
    Prelude prelude;
    for (const std::string_view declaration : builtinDeclarations) {
        const std::string name = split(declaration).back();
        if (!used.contains(name)) continue;
        prelude.code.append(declaration).append(";\n");
        prelude.builtins.insert(name);
    }
    prelude.code += code;
    return prelude;
}

std::vector<Snippet> fixedFunctionSnippets(Stage stage, const std::string& corner, const std::string& coordinates,
                                           const std::string& projection) {
    std::vector<Snippet> snippets;
    const auto replace = [&](const std::string& name, const std::string& before, const std::string& after) {
        const std::string standIn = "fixed_" + name.substr(3);
        snippets.push_back({name, before + " " + standIn + after + ";\n#define " + name + " " + standIn});
    };
    replace("gl_TexCoord", "varying vec4", "[8]");
    replace("gl_Color", "vec4", " = vec4(1.0)");
    if (stage != Stage::Vertex) return snippets;
    replace("gl_FrontColor", "vec4", "");
    replace("gl_Vertex", "vec4", " = " + corner);
    replace("gl_MultiTexCoord0", "vec4", " = " + coordinates);
    replace("gl_ModelViewMatrix", "mat4", " = mat4(1.0)");
    replace("gl_ProjectionMatrix", "mat4", " = " + projection);
    replace("gl_ModelViewProjectionMatrix", "mat4", " = " + projection);
    replace("gl_TextureMatrix", "mat4", "[1] = mat4[1](mat4(1.0))");
    snippets.push_back({"ftransform", "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)"});
    return snippets;
}

Renames::Renames(std::string_view source, const Names& declared, const Names& builtins) {
    Names changing;
    for (const std::string& name : declared)
        if (builtins.contains(name) || isOneOf(name, laterKeywords) || isOneOf(name, laterWords)) changing.insert(name);
    const std::vector<Token> tokens = tokenize(source);
    Names macros;
    for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
        const Token& token = tokens[index];
        const std::string_view next = tokens[index + 1].text;
        if (token.inDirective && token.text == "define") macros.emplace(next);
        if (!token.inDirective && isOneOf(next, laterWords) && isOneOf(token.text, oldTypes)) changing.emplace(next);
        if (token.inDirective || isIdentifier(next)) continue; // A qualifier has a word after it.
        const bool global = token.braces == 0 && token.parentheses == 0;
        if ((global && builtins.contains(token.text)) || isOneOf(token.text, laterKeywords))
            changing.emplace(token.text);
    }
    Names taken = wordsOf(source);
    taken.insert(declared.begin(), declared.end());
    for (const std::string& name : changing) {
        if (macros.contains(name) && !declared.contains(name)) continue;
        int number = 1;
        while (taken.contains(numbered(name + "_", number))) ++number;
        newNames_[name] = numbered(name + "_", number);
    }
}

std::string Renames::operator()(const std::string& name) const {
    const auto found = newNames_.find(name);
    return found == newNames_.end() ? name : found->second;
}

std::string Renames::original(const std::string& name) const {
    for (const auto& [before, after] : newNames_)
        if (after == name) return before;
    return name;
}

std::string Renames::macros() const {
    std::string code;
    for (const auto& [before, after] : newNames_) code += "#define " + before + " " + after + "\n";
    return code;
}

} // namespace lacquer::importing
