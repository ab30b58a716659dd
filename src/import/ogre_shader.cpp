#include "import/ogre_shader.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

/// Writes out `#include`s, which OGRE looks up among its resources.
class Includer {
public:
    Includer(const OgreResources& resources, const Bundle& bundle) : resources_(resources), bundle_(bundle) {}

    bool unified = false;

    std::string expand(const std::string& path) {
        const std::string source = withoutVersion(readText(path).value_or(""));
        bytes_ += source.size();
        if (++files_ > limits::includes || open_.size() > limits::includeDepth || bytes_ > limits::textFileBytes)
            fail({path}, "the shader's includes are too many, too deep or too large");
        open_.insert(path);
        std::string text = bundle_.lineDirective(path, 1);
        std::size_t copied = 0;
        int line = 1;
        for (const Directive& directive : directivesOf(source)) {
            if (directive.name != "include") continue;
            const std::string before = source.substr(copied, directive.begin - copied);
            line += static_cast<int>(std::ranges::count(before, '\n'));
            copied = directive.end;
            const std::vector<std::string> parts =
                split(source.substr(directive.begin, copied - directive.begin), "\"<>");
            text += before + included(parts.back(), {path, line});
        }
        open_.erase(path);
        return text + source.substr(copied) + "\n";
    }

private:
    std::string included(const std::string& name, const Location& where) {
        if (name.ends_with("OgreUnifiedShader.h") || name.ends_with("GLSL_GL3Support.glsl")) {
            unified = true;
            return {};
        }
        const std::optional<std::string> path = resources_.findFile(name, where);
        // The line may stand under an #if for another language.
        if (!path) return "#error cannot find " + name + ": give its folder with --search";
        if (open_.contains(*path)) return "#error " + name + " includes itself";
        return expand(*path) + bundle_.lineDirective(where.file, where.line);
    }

    const OgreResources& resources_;
    const Bundle& bundle_;
    Names open_;
    int files_ = 0;
    std::size_t bytes_ = 0;
};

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

OgreShader::OgreShader(Stage stage, const OgreProgram& program, const OgreResources& resources, const Bundle& bundle)
    : options_{stage}, name_(pathToUtf8(pathFromUtf8(program.path).stem())), defines_(macrosOf(program.defines)),
      params_(program.params) {
    Includer includer(resources, bundle);
    source_ = includer.expand(program.path);
    options_.unified = includer.unified;
    reflect();
}

OgreShader::OgreShader(Stage stage, std::string name, std::string source)
    : options_{stage}, name_(std::move(name)), source_(std::move(source)) {
    reflect();
}

void OgreShader::reflect() {
    Names builtins;
    (void)prelude({}, builtins);
    const Renames renames(source_, {}, builtins);
    const Names words = wordsOf(source_);
    for (Global& global : globalsOf(std::string(versionLine) + prelude(renames, builtins) + source_, stage())) {
        if (builtins.contains(global.name)) continue;
        if (const std::string bare = global.name.substr(0, global.name.size() - 1);
            words.contains(bare) && renames(bare) == global.name)
            global.name = bare;
        globals_.push_back(std::move(global));
    }
}

const ScriptNode* OgreShader::param(const std::string& uniform) const {
    const auto line = std::find_if(params_.rbegin(), params_.rend(), [&](const ScriptNode& each) {
        return each.name() == uniform || each.name() == uniform + "[0]";
    });
    return line == params_.rend() ? nullptr : &*line;
}

void OgreShader::supply(const Global& global, const std::string& value) { supplied_.emplace_back(global, value); }

void OgreShader::append(const std::string& declaration, const std::string& statement) {
    if (!declaration.empty()) declarations_ += declaration + "\n";
    statements_ += "    " + statement + "\n";
}

std::string OgreShader::prelude(const Renames& renames, Names& builtins) const {
    Names wanted = wordsOf(defines_ + source_);
    std::vector<Snippet> snippets;
    for (const auto& [global, value] : supplied_) {
        for (const std::string& word : wordsOf(value))
            if (word.starts_with("ogre_unit") && wanted.insert(word).second)
                snippets.push_back({word, "uniform sampler2D " + word + ";"});
        // Only the value is searched for built-ins, so the name comes in afterwards.
        snippets.push_back({"ogre_value", global.type + " ogre_name_" + global.name + " = " + value + ";"});
    }
    wanted.insert("ogre_value");
    for (Snippet& snippet : ogreSnippets(options_, defines_ + source_)) snippets.push_back(std::move(snippet));
    std::string code = buildPrelude(snippets, std::move(wanted), builtins);
    for (const auto& [global, value] : supplied_)
        code = replaceAll(code, " ogre_name_" + global.name + " ", " " + renames(global.name) + " ");
    return replaceAll(code, "\n\n", "\n") + renames.macros() + defines_;
}

std::string OgreShader::addTo(Bundle& bundle, const Renames& renames) const {
    Names builtins;
    Names replaced;
    for (const auto& [global, value] : supplied_) replaced.insert(global.name);
    std::string text = std::string(versionLine) + prelude(renames, builtins);
    if (!statements_.empty()) text += "#define main ogre_main\n";
    text += "\n" + withoutDeclarations(source_, replaced);
    if (!statements_.empty())
        text += "#undef main\n" + declarations_ + "void main() {\n    ogre_main();\n" + statements_ + "}\n";
    return bundle.addFile(name_,
                          stage() == Stage::Vertex     ? "vert"
                          : stage() == Stage::Fragment ? "frag"
                                                       : "comp",
                          std::move(text));
}

} // namespace lacquer::importing
