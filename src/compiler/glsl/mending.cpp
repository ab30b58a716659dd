#include "glsl/mending.hpp"

#include "glsl/names.hpp"

#include <lacquer/detail/text.hpp>

#include <array>
#include <unordered_set>

namespace lacquer::shader {
namespace {

constexpr int never = 1000;
constexpr int raisedVersion = 450;

/// Words that are free to be names before some version of GLSL, unless an extension is on that makes them keywords.
/// glslang takes each for a keyword too early, or would once the version is raised.
struct LaterKeywords {
    std::string_view words;
    int since;
    int sinceEs;
    std::string_view extensions{}; ///< A part of the name of each.
};

constexpr auto laterKeywords = std::to_array<LaterKeywords>({
    {"active case common double filter partition", 130, 100},
    {"patch", 400, 300, "tessellation"},
    {"precise sample", 400, 300, "gpu_shader5"},
    {"subroutine", 400, 300, "subroutine"},
    {"samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow", 400, 310, "cube_map_array"},
    {"coherent readonly restrict writeonly", 420, 300, "image_load_store storage_buffer compute_shader"},
    {"resource", 420, 300},
    {"buffer", 430, 310, "storage_buffer"},
    {"shared", 430, 310, "compute_shader"},
    {"devicecoherent nonprivate nontemporal queuefamilycoherent shadercallcoherent subgroupcoherent workgroupcoherent",
     never, never, "GL_KHR_memory"},
    {"pervertexEXT pervertexNV", never, never, "barycentric"},
});

/// The built-in functions whose results glslang does not take for constants.
constexpr auto unfoldedFunctions = std::to_array<std::string_view>({"inverse",
                                                                    "transpose",
                                                                    "determinant",
                                                                    "matrixCompMult",
                                                                    "sinh",
                                                                    "cosh",
                                                                    "tanh",
                                                                    "asinh",
                                                                    "acosh",
                                                                    "atanh",
                                                                    "fma",
                                                                    "ldexp",
                                                                    "floatBitsToInt",
                                                                    "floatBitsToUint",
                                                                    "intBitsToFloat",
                                                                    "uintBitsToFloat",
                                                                    "bitCount",
                                                                    "bitfieldExtract",
                                                                    "bitfieldInsert",
                                                                    "bitfieldReverse",
                                                                    "findLSB",
                                                                    "findMSB",
                                                                    "packHalf2x16",
                                                                    "packSnorm2x16",
                                                                    "packSnorm4x8",
                                                                    "packUnorm2x16",
                                                                    "packUnorm4x8",
                                                                    "unpackHalf2x16",
                                                                    "unpackSnorm2x16",
                                                                    "unpackSnorm4x8",
                                                                    "unpackUnorm2x16",
                                                                    "unpackUnorm4x8"});

/// Extensions that GLSL 4.50 has taken in, and that glslang lacks, or has only in part, in earlier versions.
constexpr auto absorbedExtensions = std::to_array<std::string_view>({"GL_AMD_conservative_depth",
                                                                     "GL_ARB_ES3_1_compatibility",
                                                                     "GL_ARB_arrays_of_arrays",
                                                                     "GL_ARB_conservative_depth",
                                                                     "GL_ARB_cull_distance",
                                                                     "GL_ARB_derivative_control",
                                                                     "GL_ARB_draw_buffers",
                                                                     "GL_ARB_enhanced_layouts",
                                                                     "GL_ARB_explicit_attrib_location",
                                                                     "GL_ARB_fragment_layer_viewport",
                                                                     "GL_ARB_gpu_shader5",
                                                                     "GL_ARB_gpu_shader_fp64",
                                                                     "GL_ARB_separate_shader_objects",
                                                                     "GL_ARB_shader_bit_encoding",
                                                                     "GL_ARB_shader_precision",
                                                                     "GL_ARB_shader_texture_image_samples",
                                                                     "GL_ARB_shading_language_include",
                                                                     "GL_ARB_texture_query_levels",
                                                                     "GL_EXT_shader_integer_mix",
                                                                     "GL_MESA_shader_integer_functions"});

/// Extensions that glslang has only from GLSL 4.50 on.
constexpr auto lateExtensions =
    std::to_array<std::string_view>({"GL_AMD_shader_trinary_minmax", "GL_ARB_gpu_shader_int64"});

/// The text of a token, or nothing before the first and after the last.
std::string_view textAt(const Tokens& tokens, std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; }

/// A semicolon that ends no declaration, as after a function's body, is legal only from GLSL 4.60 on.
void dropStraySemicolons(Tokens& tokens) {
    Tokens kept;
    int depth = 0;
    bool inBody = false;
    bool betweenDeclarations = true;
    std::string_view previous;
    for (const Token& token : tokens) {
        if (betweenDeclarations && token.text == ";") continue;
        kept.push_back(token);
        if (token.kind == Token::Kind::Directive) continue;
        if (depth == 0 && token.text == "{") inBody = previous == ")";
        depth += token.bracketChange();
        betweenDeclarations = depth == 0 && (token.text == ";" || (token.text == "}" && inBody));
        previous = token.text;
    }
    tokens = std::move(kept);
}

/// glslang does not count `;` or `{}` as the statement that the last label of a switch needs.
void fillEmptyCases(Tokens& tokens) {
    Tokens filled;
    int depth = 0;
    std::optional<int> labelDepth; // While only empty statements have followed a label.
    for (const Token& token : tokens) {
        if (token.text == "}" && labelDepth == depth && filled.back().text != ":") {
            filled.push_back(token.replacedBy("break", Token::Kind::Word));
            filled.push_back(token.replacedBy(";", Token::Kind::Punctuation));
        }
        depth += token.bracketChange();
        if (token.text == ":")
            labelDepth = depth;
        else if ((token.text != ";" && token.text != "{" && token.text != "}") || depth < labelDepth)
            labelDepth.reset();
        filled.push_back(token);
    }
    tokens = std::move(filled);
}

/// Finds the `const` declarations that glslang cannot work out, as `const mat3 back = inverse(forth);`.
class ConstantLoosener {
public:
    explicit ConstantLoosener(const Tokens& tokens) : tokens_(tokens) {}

    /// Reads the declaration whose `const` is at `at`, and leaves `at` at its end. True if it must become a variable.
    bool mustLoosen(std::size_t& at) {
        std::vector<std::string_view> names;
        bool unfolded = false;
        for (int depth = 0; textAt(tokens_, at + 1) != ";" && at + 1 < tokens_.size();) {
            const std::string_view text = tokens_[++at].text;
            const std::string_view next = textAt(tokens_, at + 1);
            if (text == "{" && textAt(tokens_, at - 1) == ")") { // It is a function that returns a const.
                --at;
                return false;
            }
            depth += tokens_[at].bracketChange();
            if (depth == 0 && tokens_[at].kind == Token::Kind::Word && (next == "=" || next == "[") &&
                textAt(tokens_, at - 1) != "const" && textAt(tokens_, at - 1) != "=")
                names.push_back(text);
            unfolded |= next == "(" ? std::ranges::count(unfoldedFunctions, text) > 0 : readsLoosened(at);
        }
        if (unfolded) loosened_.insert(names.begin(), names.end());
        return unfolded;
    }

private:
    /// An array's length is constant even if the array is not.
    [[nodiscard]] bool readsLoosened(std::size_t at) const {
        return loosened_.contains(tokens_[at].text) && textAt(tokens_, at - 1) != "." &&
               textAt(tokens_, at + 2) != "length";
    }

    const Tokens& tokens_;
    std::unordered_set<std::string_view> loosened_;
};

/// Only OpenGL ES needs a local `const` to be a constant, and a global variable to start as one.
void loosenConstants(Preprocessed& shader) {
    const Tokens& tokens = shader.tokens;
    ConstantLoosener loosener(tokens);
    Tokens kept;
    int depth = 0;
    bool loosened = false;
    std::size_t declarationEnd = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        depth += tokens[at].bracketChange();
        const bool isParameter = textAt(tokens, at - 1) == "(" || textAt(tokens, at - 1) == ",";
        if (tokens[at].text == "const" && at >= declarationEnd && (depth == 0 || shader.version.es) && !isParameter) {
            declarationEnd = at;
            if (loosener.mustLoosen(declarationEnd)) {
                loosened = true;
                continue;
            }
        }
        kept.push_back(tokens[at]);
    }
    if (loosened && shader.version.es)
        kept.insert(kept.begin(),
                    tokens[0].replacedBy("#extension GL_EXT_shader_non_constant_global_initializers : enable",
                                         Token::Kind::Directive));
    shader.tokens = std::move(kept);
}

std::set<std::string, std::less<>> wordsThatAreNames(const Preprocessed& shader) {
    const auto isOn = [&](const std::string& part) {
        return std::ranges::any_of(shader.extensions, [&](auto name) { return name.find(part) != std::string::npos; });
    };
    std::set<std::string, std::less<>> words;
    for (const LaterKeywords& row : laterKeywords) {
        if (shader.version.number >= (shader.version.es ? row.sinceEs : row.since)) continue;
        if (std::ranges::any_of(split(row.extensions), isOn)) continue;
        for (std::string& word : split(row.words)) words.insert(std::move(word));
    }
    return words;
}

/// Browsers let a global variable or function of GLSL ES hide a built-in function from there on, as in
/// `float step = 0.1;`. glslang does not.
class HiddenBuiltins {
public:
    /// Give it each token in turn. True if that is such a global's name, and not a member's.
    bool isGlobal(const Tokens& tokens, std::size_t at, bool inStruct) {
        const Token& token = tokens[at];
        depth_ += token.bracketChange();
        if (token.kind != Token::Kind::Word) return false;
        const bool isCall = textAt(tokens, at + 1) == "(";
        const std::string_view before = textAt(tokens, at - 1);
        const bool isDeclared = depth_ == 0 && at > 0 && (tokens[at - 1].kind == Token::Kind::Word || before == ",");
        if (isDeclared && std::ranges::count(builtins_, token.text) > 0)
            (isCall ? functions_ : variables_).insert(token.text);
        if (isCall) return functions_.contains(token.text) && before != ".";
        return variables_.contains(token.text) && before != "." && !inStruct;
    }

private:
    std::vector<std::string> builtins_ = split(esFunctions);
    std::unordered_set<std::string_view> functions_;
    std::unordered_set<std::string_view> variables_;
    int depth_ = 0;
};

/// The author's names that glslang would misread: later keywords, globals that hide built-in functions, and a struct's
/// member `length`, which it takes for the method of arrays.
std::vector<Token*> misreadNames(Preprocessed& shader) {
    const std::set<std::string, std::less<>> words = wordsThatAreNames(shader);
    std::vector<Token*> found;
    HiddenBuiltins hidden;
    bool inLayout = false;
    bool inStruct = false;
    for (std::size_t at = 0; at < shader.tokens.size(); ++at) {
        Token& token = shader.tokens[at];
        inLayout = token.text == "layout" || (inLayout && token.text != ")");
        inStruct = token.text == "struct" || (inStruct && token.text != "}");
        const bool isLengthMember = token.text == "length" && textAt(shader.tokens, at + 1) != "(" &&
                                    (inStruct || textAt(shader.tokens, at - 1) == ".");
        const bool hides =
            shader.version.es && shader.version.number >= 300 && hidden.isGlobal(shader.tokens, at, inStruct);
        if (isLengthMember || hides || (token.kind == Token::Kind::Word && !inLayout && words.contains(token.text)))
            found.push_back(&token);
    }
    return found;
}

/// `shared` becomes `Qhared`, or the like if the shader has that name already.
std::string standInFor(std::string_view name, const Tokens& tokens) {
    std::string standIn(name);
    for (const char first : std::string_view("QXZJKYWV")) {
        standIn[0] = first;
        if (std::ranges::count(tokens, standIn, &Token::text) == 0) return standIn;
    }
    return std::string(name);
}

} // namespace

StandIns mend(Preprocessed& shader) {
    dropStraySemicolons(shader.tokens);
    fillEmptyCases(shader.tokens);
    loosenConstants(shader);

    StandIns standIns;
    std::map<std::string_view, std::string_view> chosen;
    for (Token* token : misreadNames(shader)) {
        const auto [entry, isNew] = chosen.try_emplace(token->text);
        if (isNew) {
            entry->second = shader.store->emplace_back(standInFor(token->text, shader.tokens));
            standIns.emplace(entry->second, token->text);
        }
        token->text = entry->second;
    }
    return standIns;
}

bool raiseVersion(Preprocessed& shader) {
    const auto isOn = [&](std::string_view extension) { return shader.extensions.contains(extension); };
    if (shader.version.es ||
        (std::ranges::none_of(absorbedExtensions, isOn) && std::ranges::none_of(lateExtensions, isOn)))
        return false;
    shader.version.number = std::max(shader.version.number, raisedVersion);
    std::erase_if(shader.tokens, [](const Token& token) {
        return token.kind == Token::Kind::Directive && std::ranges::count(absorbedExtensions, split(token.text)[1]) > 0;
    });
    return true;
}

} // namespace lacquer::shader
