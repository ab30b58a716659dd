#include "import/ogre/ogre_shader.hpp"

#include "import/includes.hpp"

#include <algorithm>

namespace lacquer::importing {
namespace {

/// `A,B=2` or `A;B=2`.
std::string macrosOf(const std::string& defines) {
    std::string code;
    for (std::string define : split(defines, ",;\n")) {
        const std::size_t equals = define.find('=');
        if (split(define).empty()) continue;
        code += "#define " + (equals == std::string::npos ? define + " 1" : define.replace(equals, 1, " ")) + "\n";
    }
    return code;
}

} // namespace

OgreShader::OgreShader(Stage stage, const OgreProgram& program, const OgreResources& resources, Bundle& bundle)
    : options_{stage}, name_(stemOf(program.path)), defines_(macrosOf(program.defines)), params_(program.params) {
    const auto find = [&](const std::string& name, const Location& from) {
        const bool unified = name.ends_with("OgreUnifiedShader.h") || name.ends_with("GLSL_GL3Support.glsl");
        options_.unified |= unified;
        return unified ? "" : resources.findFile(name, from);
    };
    const std::string text = bundle.readText(program.path).value_or("");
    const std::vector<Token> tokens = tokenize(text);
    if (tokens.size() > 2 && tokens[1].text == "version") version_ = tokens[2].text;
    source_ = withIncludes(text, program.path, find, bundle);
    reflect();
}

OgreShader::OgreShader(Stage stage, std::string name, std::string source)
    : options_{stage}, name_(std::move(name)), source_(std::move(source)) {
    reflect();
}

void OgreShader::reflect() {
    const Names builtins = prelude().builtins;
    const Renames renames(source_, {}, builtins);
    for (Global& global : globalsOf(std::string(versionLine) + prelude(renames).code + source_, stage())) {
        if (builtins.contains(global.name)) continue;
        global.name = renames.original(global.name);
        globals_.push_back(std::move(global));
    }
}

const ScriptNode* OgreShader::param(const Global& uniform) const {
    const auto line = std::find_if(params_.rbegin(), params_.rend(),
                                   [&](const ScriptNode& each) { return firstElementSet(each, uniform).has_value(); });
    return line == params_.rend() ? nullptr : &*line;
}

void OgreShader::supply(const Global& global, const std::string& value) { supplied_.emplace_back(global, value); }

void OgreShader::append(const std::string& declaration, const std::string& statement) {
    if (!declaration.empty()) declarations_ += declaration + "\n";
    statements_ += "    " + statement + "\n";
}

Prelude OgreShader::prelude(const Renames& renames) const {
    Names wanted = wordsOf(defines_ + source_);
    std::vector<Snippet> snippets;
    for (const auto& [global, value] : supplied_) {
        for (const auto& [sampler, unit] : unitSamplersOf(value))
            if (wanted.insert(sampler).second) snippets.push_back({sampler, "uniform sampler2D " + sampler + ";"});
        // Only the value is searched for built-ins, so the name comes in afterwards.
        snippets.push_back({"ogre_value", global.type + " ogre_name_" + global.name + " = " + value + ";"});
    }
    wanted.insert("ogre_value");
    for (Snippet& snippet : ogreSnippets(options_, defines_ + source_)) snippets.push_back(std::move(snippet));
    auto [code, builtins] = buildPrelude(snippets, std::move(wanted));
    for (const auto& [global, value] : supplied_)
        code = replaceAll(code, " ogre_name_" + global.name + " ", " " + renames(global.name) + " ");
    return {replaceAll(code, "\n\n", "\n") + renames.macros() + defines_, std::move(builtins)};
}

std::string OgreShader::addTo(Bundle& bundle, const Renames& renames) const {
    Names replaced;
    for (const auto& [global, value] : supplied_) replaced.insert(global.name);
    std::string text = std::string(versionLine) + prelude(renames).code;
    if (!statements_.empty()) text += "#define main ogre_main\n";
    text += "\n" + withoutDeclarations(source_, replaced);
    if (!statements_.empty())
        text += "#undef main\n" + declarations_ + "void main() {\n    ogre_main();\n" + statements_ + "}\n";
    return bundle.addFile(name_, stageNames(stage()).extension, std::move(text));
}

std::optional<std::size_t> firstElementSet(const ScriptNode& line, const Global& uniform) {
    const std::string name = line.name();
    if (name == uniform.name) return 0;
    if (!name.starts_with(uniform.name + "[") || !name.ends_with(']')) return std::nullopt;
    const std::size_t digits = uniform.name.size() + 1;
    const auto element = parseInteger<std::size_t>(name.substr(digits, name.size() - 1 - digits));
    return element && *element < static_cast<std::size_t>(std::max(uniform.length, 1)) ? element : std::nullopt;
}

} // namespace lacquer::importing
