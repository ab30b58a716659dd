// Code as it is pasted from the site's editor. It does not say what its channels are, so that is worked out here.

#include "import/shadertoy/pasted_code.hpp"

#include "import/includes.hpp"
#include "import/shadertoy/pass_shader.hpp"
#include "import/shadertoy/shadertoy.hpp"

namespace lacquer::importing::shadertoy {
namespace {

/// Names that the site has dropped, and that older code still has. Code that gives one a meaning keeps its own.
std::string macrosForOldNames(const std::string& code) {
    const Table<> oldNames = {{"iGlobalTime", "iTime"},
                              {"texture2D", "texture"},
                              {"textureCube", "texture"},
                              {"texture2DLodEXT", "textureLod"}};
    const std::vector<Token> tokens = tokenize(code);
    std::string macros;
    for (const auto& [name, meaning] : oldNames) {
        const auto first = std::ranges::find(tokens, name, &Token::text);
        if (first == tokens.end()) continue;
        if (first != tokens.begin() && isOneOf(std::prev(first)->text, {"define", "ifndef", "float", "vec3", "vec4"}))
            continue;
        macros.append("#define ").append(name).append(" ").append(meaning).append("\n");
    }
    return macros;
}

std::optional<Location> firstMention(const std::string& word, std::string_view text, const std::string& file) {
    const std::vector<Token> tokens = tokenize(text);
    const auto found = std::ranges::find(tokens, word, &Token::text);
    if (found == tokens.end()) return std::nullopt;
    const std::string_view before = text.substr(0, found->offset);
    return Location{file, static_cast<int>(std::ranges::count(before, '\n')) + 1,
                    static_cast<int>(before.size() - before.rfind('\n'))};
}

/// Makes cubes of the channels that the code compiles only with. If it compiles with none, they stay flat.
void findCubes(Pass& pass, const std::vector<std::size_t>& used) {
    for (unsigned cubes = 0; !used.empty() && cubes < 1U << used.size(); ++cubes) {
        Pass trial = pass;
        for (std::size_t bit = 0; bit < used.size(); ++bit)
            if ((cubes >> bit & 1U) != 0) {
                trial.channels[used[bit]].kind = Channel::Kind::Cube;
                trial.channels[used[bit]].topDown = true;
            }
        if (!shader::parse(PassShader(trial, {}, Counting::HostFrames).text({}), Stage::Fragment)) continue;
        pass = std::move(trial);
        return;
    }
}

} // namespace

std::optional<Toy> readPastedCode(const std::string& text, Bundle& bundle) {
    const std::string& file = bundle.request().file;
    const auto find = [&](const std::string& name, const Location& from) {
        const std::string beside = pathBeside(from.file, name);
        return bundle.readText(beside) ? beside : format::Sources::builtin(name).value_or(beside);
    };
    const std::string code = withIncludes(text, file, find, bundle);
    const Names words = wordsOf(code);
    if (words.contains("main") && shader::parse(std::string(versionLine) + code, Stage::Fragment)) return std::nullopt;

    Pass pass{.name = toIdentifier(pathToUtf8(pathFromUtf8(file).stem())),
              .code = macrosForOldNames(code) + withoutSiteUniforms(code),
              .where = {file}};
    std::vector<std::size_t> used;
    for (std::size_t index = 0; index < pass.channels.size(); ++index) {
        if (!words.contains(channelName(index))) continue;
        used.push_back(index);
        pass.channels[index] = {.kind = Channel::Kind::Texture,
                                .filter = Channel::Filter::Mipmap,
                                .wrap = "repeat",
                                .where = firstMention(channelName(index), text, file).value_or(Location{file})};
    }
    pass.channels[0] = {.kind = Channel::Kind::Input,
                        .filter = words.contains("textureLod") ? Channel::Filter::Mipmap : Channel::Filter::Linear,
                        .where = pass.channels[0].where};
    findCubes(pass, used);
    return Toy{.passes = {std::move(pass)}};
}

} // namespace lacquer::importing::shadertoy

namespace lacquer::importing {

bool isShadertoyCode(std::string_view bytes) {
    if (bytes.find("mainImage") == std::string_view::npos) return false;
    // Line ends matter here, as they end comments and directives.
    const std::string text = replaceAll(replaceAll(bytes, "\r\n", "\n"), "\r", "\n");
    const std::vector<Token> tokens = tokenize(text);
    int conditions = 0;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        if (tokens[at - 1].text == "#") conditions += word.starts_with("if") ? 1 : word == "endif" ? -1 : 0;
        if (word == "main" && conditions == 0 && tokens[at - 1].text == "void" && !tokens[at].inDirective) return false;
    }
    return std::ranges::count(tokens, "mainImage", &Token::text) > 0;
}

} // namespace lacquer::importing
