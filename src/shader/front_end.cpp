#include "base/text.hpp"
#include "shader/module.hpp"
#include "shader/nesting.hpp"

#include <glslang/Include/intermediate.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cctype>
#include <charconv>
#include <deque>
#include <sstream>

namespace lacquer::shader {
namespace {

constexpr int defaultVersion = 330;
constexpr std::size_t mostErrors = 50;

EShLanguage language(Stage stage) {
    static const bool ready = glslang::InitializeProcess();
    (void)ready;
    return stage == Stage::Vertex ? EShLangVertex : stage == Stage::Fragment ? EShLangFragment : EShLangCompute;
}

// What follows `#name` on the first line that has that directive.
std::optional<std::string> directive(const std::string& text, std::string_view name) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const std::string_view rest = trim(line);
        if (rest.starts_with('#') && trim(rest.substr(1)).starts_with(name))
            return std::string(trim(trim(rest.substr(1)).substr(name.size())));
    }
    return std::nullopt;
}

// glslang knows each file by its number here, so that no path can confuse the reading of its log.
class Includer final : public glslang::TShader::Includer {
public:
    Includer(format::Sources& sources, Compiled& compiled) : sources_(sources), compiled_(compiled) {}

    const format::SourceFile& add(format::SourceFile file) {
        file.bytes = normalizeText(std::move(file.bytes), file.path) + "\n";
        compiled_.paths.insert(file.path);
        compiled_.text += file.bytes;
        if (compiled_.text.size() > limits::textFileBytes)
            throw Error(Error::Cause::InvalidFile, "with its includes, the shader is past the limit of 16 MiB",
                        {file.path});
        checkNesting(file.bytes, file.path);
        open_.push_back(file.path);
        return files_.emplace_back(std::move(file));
    }

    [[nodiscard]] std::string path(const std::string& name) const {
        const std::optional<std::size_t> number = parseInteger<std::size_t>(name);
        if (!number) return name; // From a #line directive.
        return files_[*number < files_.size() ? *number : 0].path;
    }

    IncludeResult* includeSystem(const char* header, const char* /*includer*/, std::size_t /*depth*/) override {
        try {
            const Text name{header, {open_.back()}};
            compiled_.paths.insert(format::Sources::beside(name));
            std::optional<format::SourceFile> file = sources_.find(name, limits::textFileBytes);
            if (!file) return refuse("cannot find the included file " + quote(header));
            const bool seen = std::ranges::find(files_, file->path, &format::SourceFile::path) != files_.end();
            if (seen && directive(normalizeText(file->bytes, file->path), "pragma once"))
                file->bytes.clear();
            else if (std::ranges::find(open_, file->path) != open_.end())
                return refuse("the includes form a cycle: " + join(open_, " includes ") + " includes " + file->path);
            if (std::ssize(open_) > limits::includeDepth)
                return refuse("includes are nested deeper than " + std::to_string(limits::includeDepth));
            if (std::ssize(files_) > limits::includes)
                return refuse("there are more than " + std::to_string(limits::includes) + " includes");
            const std::string& text = add(std::move(*file)).bytes;
            return &results_.emplace_back(std::to_string(files_.size() - 1), text.data(), text.size(), nullptr);
        } catch (const Error& error) {
            return refuse("cannot include " + quote(header) + ": " + error.diagnostics().front().message);
        }
    }

    void releaseInclude(IncludeResult* result) override {
        if (result && !result->headerName.empty()) open_.pop_back();
    }

    [[nodiscard]] bool refused() const { return !refusals_.empty(); }

private:
    // glslang reports a result without a name as an error, with its text as the message.
    IncludeResult* refuse(std::string message) {
        const std::string& text = refusals_.emplace_back(std::move(message));
        return &results_.emplace_back("", text.data(), text.size(), nullptr);
    }

    format::Sources& sources_;
    Compiled& compiled_;
    std::deque<format::SourceFile> files_;
    std::deque<std::string> refusals_;
    std::deque<IncludeResult> results_;
    std::vector<std::string> open_;
};

std::vector<std::string> wordsOf(const std::string& text) {
    std::set<std::string> words;
    std::string word;
    for (const char c : text) {
        if (c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0)
            word += c;
        else if (!word.empty())
            words.insert(std::exchange(word, {}));
    }
    return {words.begin(), words.end()};
}

// glslang writes "'token' : what is wrong".
std::string reword(const std::string& message, const std::string& source) {

    const std::size_t split = message.find("' : ");
    if (!message.starts_with('\'') || split == std::string::npos) return message;
    const std::string token = message.substr(1, split - 1);
    const std::string problem(trim(std::string_view(message).substr(split + 4)));
    if (problem == "undeclared identifier")
        return quote(token) + " is not declared" + suggestion(token, wordsOf(source));
    if (problem == "memory exhausted") return "statements are nested too deeply";
    if (token == "#include") return problem.substr(0, problem.find(" for header name"));
    return token.empty() ? problem : quote(token) + ": " + problem;
}

// Lines are "ERROR: file:line: message", or "ERROR: message" from the linker.
void readLog(const char* log, const Includer& includer, Compiled& compiled) {
    std::istringstream lines(log);
    Diagnostics& found = compiled.diagnostics;
    for (std::string line; std::getline(lines, line) && found.size() < mostErrors;) {
        if (!line.starts_with("ERROR: ") || line.find("compilation errors.") != std::string::npos ||
            line.find("compilation terminated") != std::string::npos)
            continue;
        Diagnostic diagnostic{{includer.path("0")}, line.substr(7)};
        for (std::size_t colon = line.find(':', 7); colon != std::string::npos; colon = line.find(':', colon + 1)) {
            int number = 0;
            const auto [end, error] = std::from_chars(line.data() + colon + 1, line.data() + line.size(), number);
            if (error != std::errc{} || *end != ':') continue;
            diagnostic = {{includer.path(line.substr(7, colon - 7)), number},
                          reword(std::string(trim(end + 1)), compiled.text)};
            break;
        }
        // The linker gives the names on the next line.
        if (std::string names; trim(line).ends_with(':') && std::getline(lines, names))
            diagnostic.message += " " + std::string(trim(names));
        if (diagnostic.message.find("Missing entry point") != std::string::npos)
            diagnostic.message = "there is no main()";
        // One slip in an expression brings several errors on its line, and a missing include brings many after it.
        if (found.empty() || found.back().where != diagnostic.where) found.push_back(diagnostic);
        if (line.find("'#include'") != std::string::npos && includer.refused()) break;
    }
    if (found.empty()) found.push_back({{includer.path("0")}, "the shader does not compile: " + std::string(log)});
}

std::vector<std::string> declaredNames(const glslang::TIntermediate& tree) {
    std::vector<std::string> names;
    for (TIntermNode* node : tree.getTreeRoot()->getAsAggregate()->getSequence())
        if (const glslang::TIntermAggregate* group = node->getAsAggregate();
            group && group->getOp() == glslang::EOpLinkerObjects)
            for (const TIntermNode* object : group->getSequence())
                names.emplace_back(object->getAsSymbolNode()->getName().c_str());
    return names;
}

void translate(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources,
               Compiled& compiled) {
    Includer includer(sources, compiled);
    const std::string& source = includer.add(file).bytes;
    auto module = std::make_shared<Module>();
    module->file = file.path;
    module->stage = stage;
    module->version = stage == Stage::Compute ? 430 : defaultVersion;
    const std::string declared = directive(source, "version").value_or("");
    std::from_chars(declared.data(), declared.data() + declared.size(), module->version);
    // glslang crashes on texture2D in the core profile, and the compatibility profile takes all that core does.
    const bool es = module->version == 100 || declared.find(" es") == 3;
    const EProfile profile = es ? EEsProfile : module->version >= 150 ? ECompatibilityProfile : ENoProfile;

    glslang::TShader shader(language(stage));
    const char* text = source.c_str();
    const char* name = "0";
    // Drivers take a backslash at the end of a line in 330, which glslang grants only with the second of these.
    const std::string preamble =
        "#extension GL_GOOGLE_include_directive : enable\n#extension GL_ARB_shading_language_420pack : enable\n" +
        defines;
    shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    shader.setPreamble(preamble.c_str());
    // With no SPIR-V target glslang takes plain OpenGL GLSL, old versions too, and still converts it.
    if (!shader.parse(GetDefaultResources(), module->version, profile, true, false, EShMsgCascadingErrors, includer))
        return readLog(shader.getInfoLog(), includer, compiled);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(EShMsgDefault)) return readLog(program.getInfoLog(), includer, compiled);

    const glslang::TIntermediate& tree = *program.getIntermediate(language(stage));
    if (tree.getOriginUpperLeft() || tree.getPixelCenterInteger())
        throw Error(Error::Cause::InvalidFile,
                    "gl_FragCoord cannot take a layout: it is always from the bottom left, with centres at halves",
                    {file.path});
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree, module->spirv, &logger);
    module->spirv[1] = 0x00010000; // The version, which is left 0 without a target.
    describe(*module, declaredNames(tree), compiled.diagnostics);
    if (compiled.diagnostics.empty()) compiled.module = std::move(module);
}

} // namespace

Compiled compile(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources) {
    Compiled compiled{.paths = {file.path}};
    try {
        translate(file, stage, defines, sources, compiled);
    } catch (const Error& error) {
        compiled.diagnostics = error.diagnostics();
    }
    return compiled;
}

std::string firstError(const std::string& glsl, Stage stage) {
    glslang::TShader shader(language(stage));
    const char* text = glsl.c_str();
    shader.setStrings(&text, 1);
    if (shader.parse(GetDefaultResources(), defaultVersion, false, EShMsgDefault)) return {};
    std::string log = shader.getInfoLog();
    log.erase(0, log.find("ERROR"));
    log = log.substr(0, log.find('\n'));
    return reword(log.substr(std::min(log.find('\''), log.size() - 1)), "");
}

} // namespace lacquer::shader
