#include "glsl/names.hpp"

#include "base/errors.hpp"
#include "glsl/scanning.hpp"
#include "model/definition.hpp"

#include <lacquer/detail/text.hpp>

#include <set>

namespace lacquer::shader {
namespace {

constexpr std::string_view usualWords =
    "gl_FragCoord gl_FragDepth gl_Position gl_GlobalInvocationID gl_LocalInvocationID gl_WorkGroupID "
    "float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4 discard return true false";

/// Empty unless declaring the name is all that it needs.
std::string declarationOf(const std::string& name) {
    if (name == "uv") return "in vec2 uv;";
    if (name == "source") return "uniform sampler2D source;";
    const int builtin = indexOf(model::builtinUniforms(), name);
    return builtin < 0 ? "" : "uniform " + std::string(model::builtinUniforms()[builtin].type) + " " + name + ";";
}

/// The words that are about as long as `name`, since a suggestion is sought among only a few hundred.
std::vector<std::string> wordsLike(const std::string& name, const Tokens& tokens) {
    std::set<std::string> words;
    for (const Token& token : tokens)
        if (token.kind == Token::Kind::Word && std::abs(std::ssize(token.text) - std::ssize(name)) <= 2)
            words.emplace(token.text);
    return {words.begin(), words.end()};
}

} // namespace

std::string adviceForUndeclared(const std::string& name, const Tokens& tokens) {
    if (const std::string declaration = declarationOf(name); !declaration.empty())
        return "; add " + quote(declaration) + " above, and Lacquer gives it its value";
    if (std::string own = suggestion(name, wordsLike(name, tokens)); !own.empty()) return own;
    std::vector<std::string> known = split(usualWords);
    std::ranges::copy(namesOf(model::builtinUniforms()), std::back_inserter(known));
    return suggestion(name, known);
}

std::string adviceForUnknownFunction(const std::string& name, const Tokens& tokens) {
    std::vector<std::string> known = split(std::string(esFunctions) + " " + std::string(usualWords));
    const std::vector<std::string> outer = outerNames(tokens);
    std::ranges::copy(std::set(outer.begin(), outer.end()), std::back_inserter(known));
    return std::ranges::count(known, name) > 0 ? "" : suggestion(name, known);
}

} // namespace lacquer::shader
