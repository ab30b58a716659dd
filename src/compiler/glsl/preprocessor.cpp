#include "glsl/preprocessor.hpp"

#include "glsl/condition.hpp"
#include "glsl/macros.hpp"

#include <lacquer/detail/text.hpp>

#include <array>
#include <map>
#include <utility>

namespace lacquer::shader {
namespace {

constexpr std::array esVersions{100, 300, 310, 320};
constexpr std::array desktopVersions{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
constexpr std::size_t mostCompilerMacros = 256; // The compiler is run once to ask about each.
constexpr int highestLine = 1'000'000'000;

/// A directive: the word after its `#`, and the rest.
struct DirectiveLine {
    Token name;
    Tokens rest;

    /// The rest as it is written.
    [[nodiscard]] std::string_view text() const {
        if (rest.empty()) return {};
        return {&rest.front().text.front(), &rest.back().text.back() + 1};
    }

    [[noreturn]] void refuse(const std::string& problem) const { name.refuse("#" + std::string(name.text) + problem); }

    void endsAfter(std::size_t count) const {
        if (rest.size() > count) refuse(" is followed by " + quote(rest[count].text) + ", where its line should end");
    }

    [[nodiscard]] const Token& macroName() const {
        if (rest.empty() || rest[0].kind != Token::Kind::Word) refuse(" needs the name of a macro");
        return rest[0];
    }
};

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    enum class Branch : std::uint8_t { Taken, Sought, Past };
    Token start;
    Branch branch;
    bool hadElse = false;
};

class Preprocessor {
public:
    explicit Preprocessor(const PreprocessorSetup& setup) : setup_(setup), result_{.version = setup.version} {}

    Preprocessed run(const format::SourceFile& file) && {
        open(file);
        // The lines of `defines` are read first, as if the file included them.
        files_.push_back({file.path, Lexer(setup_.defines, file.path, *result_.store)});
        result_.tokens = macros_.expand([this] { return nextToken(); });
        if (!conditionals_.empty())
            conditionals_.back().start.refuse("#" + std::string(conditionals_.back().start.text) + " has no #endif");
        for (const Token& token : result_.tokens) refuseStray(token);
        return std::move(result_);
    }

private:
    struct OpenFile {
        std::string path;
        Lexer lexer;
        bool atLineStart = true;
    };

    static void refuseStray(const Token& token) {
        if (token.text == "\xC2\xA0") token.refuse("this line has a no-break space; replace it with a plain one");
        if (token.kind == Token::Kind::Stray || token.kind == Token::Kind::Quoted)
            token.refuse(quote(token.text.substr(0, 80)) + " cannot stand in GLSL, outside a comment");
        if (token.kind == Token::Kind::Punctuation && token.text.starts_with('#'))
            token.refuse(quote(token.text) + " cannot stand here; a directive needs a line of its own");
    }

    void open(const format::SourceFile& file) {
        const std::string text = normalizeText(file.bytes, file.path) + "\n";
        setup_.pathsLookedAt.insert(file.path);
        setup_.textRead += text;
        if (setup_.textRead.size() > limits::textFileBytes)
            throw Error(Error::Cause::InvalidFile, "with its includes, the shader is past the limit of 16 MiB",
                        {file.path});
        files_.push_back({file.path, Lexer(text, file.path, *result_.store)});
    }

    [[nodiscard]] bool isSkipping() const {
        return !conditionals_.empty() && conditionals_.back().branch != Conditional::Branch::Taken;
    }

    /// The next token of code. The directives before it are carried out on the way.
    std::optional<Token> nextToken() {
        while (!files_.empty()) {
            OpenFile& file = files_.back();
            const std::optional<Token> token = file.lexer.next();
            const bool startsLine = std::exchange(file.atLineStart, !token);
            if (!token) {
                if (!file.lexer.nextLine()) files_.pop_back();
            } else if (startsLine && token->text == "#") {
                const std::optional<Token> name = file.lexer.next();
                if (!name) continue;
                if (std::optional<Token> handedOn = directive({*name, file.lexer.restOfLine()})) return handedOn;
            } else if (!isSkipping()) {
                versionMayFollow_ = false;
                return token;
            }
        }
        return std::nullopt;
    }

    /// Gives a token if the compiler must see the directive too.
    std::optional<Token> directive(const DirectiveLine& line) {
        const std::string_view name = line.name.text;
        const bool isFirst = files_.size() == 1 && std::exchange(versionMayFollow_, false);
        if (name == "if" || name == "ifdef" || name == "ifndef")
            conditionals_.push_back({line.name, isSkipping() ? Conditional::Branch::Past : decide(line)});
        else if (name == "elif" || name == "else" || name == "endif")
            nextBranch(line);
        else if (isSkipping() && name == "include" && !setup_.defines.empty())
            skim(line.text(), files_.back().path);
        else if (isSkipping())
            return std::nullopt;
        else if (name == "extension")
            return extension(line);
        else if (name == "pragma")
            return pragma(line);
        else if (name == "version" && !isFirst)
            line.refuse(" must come first in the shader, and only once");
        else
            carryOut(line);
        return std::nullopt;
    }

    void carryOut(const DirectiveLine& line) {
        const std::string_view name = line.name.text;
        if (name == "version") return version(line);
        if (name == "include") return include(line);
        if (name == "line") return renumber(line);
        if (name == "error") line.refuse(" " + std::string(line.text()));
        if (name != "define" && name != "undef") line.refuse(" is no directive of GLSL");
        const Token& macro = line.macroName();
        if (name == "define") return macros_.define(line.rest);
        line.endsAfter(1);
        macros_.undefine(macro);
    }

    Conditional::Branch decide(const DirectiveLine& line) {
        const std::string_view name = line.name.text;
        bool holds = true;
        if (name == "if" || name == "elif") {
            holds = evaluateCondition(macros_.expandCondition(line.rest), line.name) != 0;
        } else if (name != "else") {
            line.endsAfter(1);
            holds = macros_.isDefined(line.macroName()) == (name == "ifdef");
        }
        return holds ? Conditional::Branch::Taken : Conditional::Branch::Sought;
    }

    void nextBranch(const DirectiveLine& line) {
        if (conditionals_.empty()) line.refuse(" has no #if");
        if (line.name.text == "endif") {
            conditionals_.pop_back();
        } else {
            Conditional& open = conditionals_.back();
            if (std::exchange(open.hadElse, line.name.text == "else")) line.refuse(" comes after #else");
            open.branch = open.branch == Conditional::Branch::Sought ? decide(line) : Conditional::Branch::Past;
        }
        if (line.name.text != "elif" && !isSkipping()) line.endsAfter(0);
    }

    void version(const DirectiveLine& line) {
        const int number = line.rest.empty() ? 0 : parseInteger(line.rest[0].text).value_or(0);
        const std::string_view profile = line.rest.size() > 1 ? line.rest[1].text : "";
        line.endsAfter(2);
        const bool es = std::ranges::count(esVersions, number) > 0;
        const bool valid =
            es ? profile == (number == 100 ? "" : "es")
               : std::ranges::count(desktopVersions, number) > 0 &&
                     (profile.empty() || (number >= 150 && (profile == "core" || profile == "compatibility")));
        if (!valid)
            line.refuse(" " + std::string(line.text()) + " is no version of GLSL, as '330 core' and '300 es' are");
        result_.version = {number, es};
        compilerMacros_["GL_compatibility_profile"] = profile == "compatibility";
    }

    Token extension(const DirectiveLine& line) {
        const Tokens& words = line.rest;
        if (words.size() != 3 || words[0].kind != Token::Kind::Word || words[1].text != ":" ||
            words[2].kind != Token::Kind::Word)
            line.refuse(" needs a name and a behaviour, as in GL_ARB_texture_gather : enable");
        if (words[2].text != "disable") result_.extensions.insert(words[0].text);
        const std::string& text = result_.store->emplace_back("#extension " + std::string(words[0].text) + " : " +
                                                              std::string(words[2].text));
        return line.name.replacedBy(text, Token::Kind::Directive);
    }

    /// GLSL says to ignore a pragma that is not understood. Only two can change what a shader means.
    std::optional<Token> pragma(const DirectiveLine& line) {
        if (line.text() == "once") readOnce_.insert(files_.back().path);
        if (line.rest.size() == 2 && line.rest[0].text == boundBlockPragma)
            result_.boundBlocks.emplace(line.rest[1].text);
        constexpr auto invariant = std::to_array<std::string_view>({"STDGL", "invariant", "(", "all", ")"});
        if (!std::ranges::equal(line.rest, invariant, {}, &Token::text)) return std::nullopt;
        return line.name.replacedBy("#pragma STDGL invariant(all)", Token::Kind::Directive);
    }

    void include(const DirectiveLine& line) {
        const std::string_view written = line.text();
        const bool quoted = line.rest.size() == 1 && line.rest[0].kind == Token::Kind::Quoted;
        if (!quoted && !(written.starts_with('<') && written.ends_with('>')))
            line.refuse(" needs a file's name in double quotes, and nothing after it");
        if (++includes_ > limits::includes)
            line.name.refuse("there are more than " + std::to_string(limits::includes) + " includes");
        const Text name{std::string(written.substr(1, written.size() - 2)), {files_.back().path}};
        if (readOnce_.contains(pathBeside(name))) return; // Which spares reading it again.
        try {
            setup_.pathsLookedAt.insert(pathBeside(name));
            const std::optional<format::SourceFile> file = setup_.sources.find(name, limits::textFileBytes);
            if (!file) line.name.refuse("cannot find the included file " + quote(name.text));
            if (readOnce_.contains(file->path)) return;
            refuseEndlessInclude(file->path, line.name);
            open(*file);
        } catch (const Error& error) {
            const Diagnostic& problem = error.diagnostics().front();
            if (problem.where == line.name.where()) throw;
            line.name.refuse("cannot include " + quote(name.text) + ": " + problem.message);
        }
    }

    /// Another value of a constant param may include this file, so it counts among what has been read, as do those
    /// that it includes. Whatever is wrong with it is that variant's to report.
    void skim(std::string_view written, const std::string& includer) {
        const std::size_t open = written.find_first_of("\"<");
        const std::size_t close = written.find_first_of("\">", open + 1);
        if (open == std::string_view::npos || close == std::string_view::npos) return;
        const Text name{std::string(written.substr(open + 1, close - open - 1)), {includer}};
        if (std::ssize(skimmed_) >= limits::includes || !skimmed_.insert(pathBeside(name)).second) return;
        std::optional<format::SourceFile> file;
        try {
            file = setup_.sources.find(name,
                                       limits::textFileBytes - std::min(setup_.textRead.size(), limits::textFileBytes));
        } catch (const Error&) {
            return;
        }
        if (!file) return;
        setup_.textRead += file->bytes;
        const std::string_view text = file->bytes;
        for (std::size_t at = text.find("include"); at != std::string_view::npos; at = text.find("include", at + 1))
            skim(text.substr(at, text.find('\n', at) - at), file->path);
    }

    void refuseEndlessInclude(const std::string& path, const Token& at) const {
        std::vector<std::string> paths(files_.size());
        std::ranges::transform(files_, paths.begin(), &OpenFile::path);
        if (std::ranges::count(paths, path) > 0)
            at.refuse("the includes form a cycle: " + join(paths, " includes ") + " includes " + path);
        if (std::ssize(paths) > limits::includeDepth)
            at.refuse("includes are nested deeper than " + std::to_string(limits::includeDepth));
    }

    /// `#line 12`, `#line 12 3` or `#line 12 "file"`. A file's number is ignored, since errors name files.
    void renumber(const DirectiveLine& line) {
        Tokens words = macros_.expandCondition(line.rest);
        const std::string* file = line.name.file;
        if (words.size() > 1 && words.back().kind == Token::Kind::Quoted) {
            file = &result_.store->emplace_back(words.back().text.substr(1, words.back().text.size() - 2));
            words.pop_back();
        } else if (words.size() > 1 && words.back().kind == Token::Kind::Number) {
            const Token& before = words[words.size() - 2];
            if (before.kind == Token::Kind::Number || before.text == ")") words.pop_back();
        }
        const auto number = std::clamp<std::int64_t>(evaluateCondition(words, line.name), 0, highestLine);
        // Before GLSL 3.30, the number is that of the directive's own line.
        const bool namesOwnLine = !result_.version.es && result_.version.number < 330;
        files_.back().lexer.renumber(static_cast<int>(number) + (namesOwnLine ? 1 : 0), *file);
    }

    std::optional<int> predefined(const Token& name) {
        if (name.text == "__LINE__") return name.line;
        if (name.text == "__FILE__") return 0;
        if (name.text == "__VERSION__") return result_.version.number;
        if (!name.text.starts_with("GL_")) return std::nullopt;
        const auto [macro, isNew] = compilerMacros_.try_emplace(name.text);
        if (compilerMacros_.size() > mostCompilerMacros)
            name.refuse("the shader has more than " + std::to_string(mostCompilerMacros) +
                        " names that start with GL_");
        if (isNew) macro->second = setup_.compilerDefines(name.text, result_.version);
        return macro->second ? std::optional(1) : std::nullopt;
    }

    const PreprocessorSetup& setup_;
    Preprocessed result_;
    Macros macros_{*result_.store, [this](const Token& name) { return predefined(name); }};
    std::deque<OpenFile> files_; ///< Each includes the next.
    std::vector<Conditional> conditionals_;
    std::set<std::string> readOnce_;
    std::set<std::string> skimmed_;
    std::map<std::string_view, bool> compilerMacros_;
    int includes_ = 0;
    bool versionMayFollow_ = true;
};

} // namespace

Preprocessed preprocess(const format::SourceFile& file, const PreprocessorSetup& setup) {
    return Preprocessor(setup).run(file);
}

} // namespace lacquer::shader
