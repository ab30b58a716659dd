#include "glsl/front_end.hpp"

#include "glsl/interface.hpp"
#include "glsl/mending.hpp"
#include "glsl/names.hpp"
#include "glsl/preprocessor.hpp"
#include "glsl/scanning.hpp"
#include "glsl/zeroing.hpp"

#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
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

// The defaults are the least that any device has. The device that runs the shader is asked later.
const TBuiltInResource* resources() {
    static const TBuiltInResource raised = [] {
        TBuiltInResource all = *GetDefaultResources();
        all.maxAtomicCounterBindings = limits::blocks;
        return all;
    }();
    return &raised;
}

// glslang crashes on texture2D in the core profile, and the compatibility profile takes all that core does.
EProfile profileOf(GlslVersion version) {
    if (version.number < 150) return ENoProfile; // Also for ES 100, which names none.
    return version.es ? EEsProfile : ECompatibilityProfile;
}

FileKind kindOfShader(Stage stage) {
    if (stage == Stage::Vertex) return FileKind::VertexShader;
    return stage == Stage::Fragment ? FileKind::FragmentShader : FileKind::ComputeShader;
}

// glslang writes "'token' : what is wrong".
std::string reword(const std::string& message, const Tokens& tokens) {
    const std::size_t split = message.find("' : ");
    if (!message.starts_with('\'') || split == std::string::npos) return message;
    const std::string token = message.substr(1, split - 1);
    const std::string problem(trim(std::string_view(message).substr(split + 4)));
    if (problem == "undeclared identifier")
        return quote(token) + " is not declared" + adviceForUndeclared(token, tokens);
    if (problem == "no matching overloaded function found")
        return quote(token) + ": " + problem + adviceForUnknownFunction(token, tokens);
    if (problem == "memory exhausted") return "statements are nested too deeply";
    return token.empty() ? problem : quote(token) + ": " + problem;
}

/// Tokens as text for glslang. A line holds tokens of one place, so its number leads back to the author's file and
/// line.
struct Listing {
    std::string text;
    std::vector<const Token*> lineStarts;

    explicit Listing(const Tokens& tokens) {
        const Token* previous = nullptr;
        for (const Token& token : tokens) {
            const bool sharesLine = previous && previous->file == token.file && previous->line == token.line &&
                                    previous->kind != Token::Kind::Directive && token.kind != Token::Kind::Directive;
            if (previous) text += sharesLine ? ' ' : '\n';
            if (!sharesLine) lineStarts.push_back(&token);
            text += token.text;
            previous = &token;
        }
        text += '\n';
    }
};

/// A shader on its way through glslang.
class Translation {
public:
    /// Throws Error if it cannot be preprocessed. What is read is noted in `compiled`.
    Translation(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources,
                Compiled& compiled)
        : path_(file.path), stage_(stage),
          shader_(preprocess(file, {.sources = sources,
                                    .defines = defines,
                                    .version = {stage == Stage::Compute ? 430 : defaultVersion},
                                    .compilerDefines = glslangDefines,
                                    .pathsLookedAt = compiled.paths,
                                    .textRead = compiled.text})) {
        checkNesting(shader_.tokens);
        dropVulkanLayouts(shader_.tokens);
        if (shader_.version.es && shader_.version.number >= 300) zeroVariables(shader_);
        standIns_ = mend(shader_);
    }

    /// Throws Error with all that is wrong.
    Spirv spirv() {
        try {
            return parseAndLink();
        } catch (const Error&) {
            if (!raiseVersion(shader_)) throw;
            return parseAndLink();
        }
    }

    [[nodiscard]] const Preprocessed& shader() const { return shader_; }

    [[nodiscard]] std::vector<std::string> declarationOrder() const {
        std::vector<std::string> names = outerNames(shader_.tokens);
        for (std::string& name : names)
            if (const auto found = standIns_.find(name); found != standIns_.end()) name = found->second;
        return names;
    }

private:
    // With no SPIR-V target glslang takes plain OpenGL GLSL, old versions too, and still converts it.
    [[nodiscard]] Spirv parseAndLink() const {
        const Listing listing(shader_.tokens);
        const char* text = listing.text.c_str();
        glslang::TShader shader(language(stage_));
        shader.setStrings(&text, 1);
        // Drivers take some of its rules for initialisers and qualifiers in any version.
        shader.setPreamble("#extension GL_ARB_shading_language_420pack : enable\n");
        if (!shader.parse(resources(), shader_.version.number, profileOf(shader_.version), true, false,
                          EShMsgCascadingErrors))
            throw Error(readLog(shader.getInfoLog(), listing));
        glslang::TProgram program;
        program.addShader(&shader);
        if (!program.link(EShMsgDefault)) throw Error(readLog(program.getInfoLog(), listing));
        Spirv spirv;
        spv::SpvBuildLogger logger;
        glslang::GlslangToSpv(*program.getIntermediate(language(stage_)), spirv, &logger);
        spirv[1] = 0x00010000; // The version, which is left 0 without a target.
        restoreNames(spirv);
        return spirv;
    }

    /// Gives variables and members their author's names again, since steps bind them by name.
    void restoreNames(Spirv& spirv) const {
        constexpr std::size_t headerWords = 5;
        constexpr std::uint32_t opName = 5;
        constexpr std::uint32_t opMemberName = 6;
        for (std::size_t at = headerWords; at < spirv.size() && spirv[at] >> 16 > 0; at += spirv[at] >> 16) {
            const std::uint32_t op = spirv[at] & 0xFFFF;
            if (op != opName && op != opMemberName) continue;
            char* name = reinterpret_cast<char*>(&spirv[at + (op == opName ? 2 : 3)]);
            // A function's name goes on with the types of its parameters.
            const auto found = standIns_.find(std::string_view(name, std::strcspn(name, "(")));
            if (found != standIns_.end()) std::ranges::copy(found->second, name);
        }
    }

    // Lines are "ERROR: 0:line: message", or "ERROR: message" from the linker.
    [[nodiscard]] Diagnostics readLog(std::string log, const Listing& listing) const {
        for (const auto& [standIn, name] : standIns_) log = replaceAll(log, standIn, name);
        std::istringstream lines(log);
        Diagnostics found;
        for (std::string line; std::getline(lines, line) && found.size() < mostErrors;) {
            if (!line.starts_with("ERROR: ") || line.find("compilation errors.") != std::string::npos ||
                line.find("compilation terminated") != std::string::npos)
                continue;
            Diagnostic diagnostic = diagnosticOf(std::string_view(line).substr(7), listing);
            // The linker gives the names on the next line.
            if (std::string names; trim(line).ends_with(':') && std::getline(lines, names))
                diagnostic.message += " " + std::string(trim(names));
            if (diagnostic.message.find("Missing entry point") != std::string::npos)
                diagnostic.message = "there is no main()";
            // One slip in an expression brings several errors on its line.
            if (found.empty() || found.back().where != diagnostic.where) found.push_back(diagnostic);
        }
        if (found.empty()) found.push_back({{path_}, "the shader does not compile: " + log});
        return found;
    }

    [[nodiscard]] Diagnostic diagnosticOf(std::string_view text, const Listing& listing) const {
        const std::size_t colon = text.find(':');
        const std::size_t end = text.find(": ", colon + 1);
        const std::optional<std::size_t> line =
            end == std::string_view::npos ? std::nullopt
                                          : parseInteger<std::size_t>(text.substr(colon + 1, end - colon - 1));
        if (!line || listing.lineStarts.empty()) return {{path_}, std::string(text)};
        // glslang reads a few tokens of its own after the end, as a second string.
        const std::size_t last = listing.lineStarts.size();
        const std::size_t number = text.starts_with("0:") ? std::clamp<std::size_t>(*line, 1, last) : last;
        return {listing.lineStarts[number - 1]->where(),
                reword(std::string(trim(text.substr(end + 1))), shader_.tokens)};
    }

    std::string path_;
    Stage stage_;
    Preprocessed shader_;
    StandIns standIns_;
};

struct NoFiles : FileSystem {
    std::optional<std::string> read(const std::string& /*path*/, std::size_t /*limit*/) override {
        return std::nullopt;
    }
};

/// The file that messages should name. A shader that an importer has made holds its author's lines.
std::string authorsFile(const std::string& path, const Preprocessed& shader) {
    if (!format::isGenerated(path)) return path;
    const auto isAuthors = [](const Token& token) { return !format::isGenerated(*token.file); };
    const auto last = std::find_if(shader.tokens.rbegin(), shader.tokens.rend(), isAuthors);
    return last == shader.tokens.rend() ? path : *last->file;
}

void translate(Translation& translation, const std::string& path, Stage stage, Compiled& compiled) {
    auto module = std::make_shared<Module>(
        Module{.file = authorsFile(path, translation.shader()),
               .stage = stage,
               .spirv = withPlainInterface(translation.spirv(), stage, translation.shader().boundBlocks)});
    module->version = translation.shader().version.number;
    module->asksForExtensions = !translation.shader().extensions.empty();
    describe(*module, [&] { return translation.declarationOrder(); }, compiled.diagnostics);
    if (compiled.diagnostics.empty()) compiled.module = std::move(module);
}

Diagnostics diagnosticsOf(const Error& error, const format::SourceFile& file, Stage stage) {
    const std::optional<Diagnostic> other = otherKind(file.bytes, file.path, kindOfShader(stage));
    return other ? Diagnostics{*other} : error.diagnostics();
}

} // namespace

bool glslangDefines(std::string_view name, GlslVersion version) {
    // Shaders ask about these to choose a faster way. Many drivers lack them, so the answer leads to the plain one.
    for (const std::string_view rare :
         {"GL_EXT_shader_explicit_arithmetic_types", "GL_EXT_shader_16bit_storage", "GL_EXT_shader_8bit_storage",
          "GL_AMD_gpu_shader_", "GL_KHR_shader_subgroup", "GL_EXT_shader_subgroup"})
        if (name.starts_with(rare)) return false;
    const std::string question = "#ifdef " + std::string(name) + "\nyes\n#endif\n";
    const char* text = question.c_str();
    glslang::TShader shader(language(Stage::Fragment));
    shader.setStrings(&text, 1);
    glslang::TShader::ForbidIncluder includer;
    std::string answer;
    shader.preprocess(resources(), version.number, profileOf(version), true, false, EShMsgDefault, &answer, includer);
    return answer.find("yes") != std::string::npos;
}

std::function<Compiled()> startCompiling(const format::SourceFile& file, Stage stage, const std::string& defines,
                                         format::Sources& sources) {
    Compiled compiled{.paths = {file.path}};
    std::shared_ptr<Translation> translation;
    try {
        translation = std::make_shared<Translation>(file, stage, defines, sources, compiled);
    } catch (const Error& error) {
        compiled.diagnostics = diagnosticsOf(error, file, stage);
    }
    return [file, stage, translation, compiled = std::move(compiled)]() mutable {
        try {
            if (translation) translate(*translation, file.path, stage, compiled);
        } catch (const Error& error) {
            compiled.diagnostics = diagnosticsOf(error, file, stage);
        }
        return std::move(compiled);
    };
}

Compiled compile(const format::SourceFile& file, Stage stage, const std::string& defines, format::Sources& sources) {
    return startCompiling(file, stage, defines, sources)();
}

std::optional<Parsed> parse(const std::string& glsl, Stage stage) {
    const format::SourceFile file{"shader", glsl};
    format::Sources sources(std::make_shared<NoFiles>());
    Compiled compiled;
    try {
        Translation translation(file, stage, "", sources, compiled);
        return Parsed{translation.spirv(), translation.declarationOrder()};
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string firstError(const std::string& glsl, Stage stage) {
    glslang::TShader shader(language(stage));
    const char* text = glsl.c_str();
    shader.setStrings(&text, 1);
    if (shader.parse(resources(), defaultVersion, false, EShMsgDefault)) return {};
    std::string log = shader.getInfoLog();
    log.erase(0, log.find("ERROR"));
    log = log.substr(0, log.find('\n'));
    return reword(log.substr(std::min(log.find('\''), log.size() - 1)), {});
}

} // namespace lacquer::shader
