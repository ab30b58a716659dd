#include "glsl/scanning.hpp"
#include "shader/module.hpp"

#include <lacquer/detail/text.hpp>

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

// One reading of a file and its includes by glslang.
class Reading {
public:
    Reading(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources,
            Compiled& compiled)
        : includer(sources, compiled), shader(language(stage)), version(stage == Stage::Compute ? 430 : defaultVersion),
          text_(includer.add(file).bytes.c_str()),
          // Drivers take a backslash at the end of a line in 330, which glslang grants only with the second of these.
          preamble_(
              "#extension GL_GOOGLE_include_directive : enable\n#extension GL_ARB_shading_language_420pack : enable\n" +
              defines) {
        const std::string declared = directive(text_, "version").value_or("");
        std::from_chars(declared.data(), declared.data() + declared.size(), version);
        // glslang crashes on texture2D in the core profile, and the compatibility profile takes all that core does.
        const bool es = version == 100 || declared.find(" es") == 3;
        profile_ = es ? EEsProfile : version >= 150 ? ECompatibilityProfile : ENoProfile;
        shader.setStringsWithLengthsAndNames(&text_, nullptr, &name_, 1);
        shader.setPreamble(preamble_.c_str());
    }

    // With no SPIR-V target glslang takes plain OpenGL GLSL, old versions too, and still converts it.
    bool parse() {
        return shader.parse(GetDefaultResources(), version, profile_, true, false, EShMsgCascadingErrors, includer);
    }

    std::string preprocess() {
        std::string expanded;
        shader.preprocess(GetDefaultResources(), version, profile_, true, false, EShMsgDefault, &expanded, includer);
        return expanded;
    }

    Includer includer;
    glslang::TShader shader;
    int version;

private:
    const char* text_;
    const char* name_ = "0";
    std::string preamble_;
    EProfile profile_ = ENoProfile;
};

/// Nothing if there are errors, which go to `compiled`.
std::optional<Spirv> spirvOf(Reading& reading, Stage stage, Compiled& compiled) {
    if (!reading.parse()) {
        readLog(reading.shader.getInfoLog(), reading.includer, compiled);
        return std::nullopt;
    }
    glslang::TProgram program;
    program.addShader(&reading.shader);
    if (!program.link(EShMsgDefault)) {
        readLog(program.getInfoLog(), reading.includer, compiled);
        return std::nullopt;
    }
    Spirv spirv;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(language(stage)), spirv, &logger);
    spirv[1] = 0x00010000; // The version, which is left 0 without a target.
    return spirv;
}

std::vector<std::string> declarationOrder(const format::SourceFile& file, Stage stage, const std::string& defines,
                                          format::Sources& sources) {
    Compiled again;
    return outerNames(Reading(file, stage, defines, sources, again).preprocess());
}

struct NoFiles : FileSystem {
    std::optional<std::string> read(const std::string& /*path*/, std::size_t /*limit*/) override {
        return std::nullopt;
    }
};

void translate(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources,
               Compiled& compiled) {
    Reading reading(file, stage, defines, sources, compiled);
    std::optional<Spirv> spirv = spirvOf(reading, stage, compiled);
    if (!spirv) return;
    auto module = std::make_shared<Module>(
        Module{.file = file.path, .stage = stage, .version = reading.version, .spirv = std::move(*spirv)});
    module->asksForExtensions = directive(compiled.text, "extension").has_value();
    const auto declared = [&] { return declarationOrder(file, stage, defines, sources); };
    describe(*module, declared, compiled.diagnostics);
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

std::optional<Parsed> parse(const std::string& glsl, Stage stage) {
    const format::SourceFile file{"shader", glsl};
    format::Sources sources(std::make_shared<NoFiles>());
    Compiled compiled;
    try {
        Reading reading(file, stage, "", sources, compiled);
        std::optional<Spirv> spirv = spirvOf(reading, stage, compiled);
        if (!spirv) return std::nullopt;
        return Parsed{std::move(*spirv), declarationOrder(file, stage, "", sources)};
    } catch (const Error&) {
        return std::nullopt;
    }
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
