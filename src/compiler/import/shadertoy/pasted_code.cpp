// Code as it is pasted from the site's editor. It does not say what its channels are, so that is worked out here.

#include "import/shadertoy/pasted_code.hpp"

#include "base/errors.hpp"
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

/// The pass with each choice of which of the `used` channels are cubes. The first has none.
std::vector<Pass> withEachChoiceOfCubes(const Pass& pass, const std::vector<std::size_t>& used) {
    std::vector<Pass> choices(std::size_t{1} << used.size(), pass);
    for (std::size_t cubes = 0; cubes < choices.size(); ++cubes)
        for (std::size_t bit = 0; bit < used.size(); ++bit)
            if ((cubes >> bit & 1U) != 0) {
                choices[cubes].channels[used[bit]].kind = Channel::Kind::Cube;
                choices[cubes].channels[used[bit]].topDown = true;
            }
    return choices;
}

/// The first choice that compiles. For code with a slip, it is the one with the fewest errors, and of those
/// with the fewest calls that fit no function. So only the slip is reported.
Pass bestChoice(const std::vector<Pass>& choices, const Bundle& bundle) {
    if (choices.size() == 1) return choices.front();
    const auto textOf = [](const Pass& pass) { return PassShader(pass, {}, Counting::HostFrames).text({}); };
    for (const Pass& choice : choices)
        if (shader::parse(textOf(choice), Stage::Fragment)) return choice;
    std::vector<std::pair<std::size_t, std::ptrdiff_t>> faults;
    for (const Pass& choice : choices) {
        const Diagnostics errors =
            shader::compile({"shader", textOf(choice)}, Stage::Fragment, "", bundle.sources()).diagnostics;
        const auto isOfCall = [](const Diagnostic& each) {
            return each.message.find("overloaded") != std::string::npos;
        };
        faults.emplace_back(errors.size(), std::ranges::count_if(errors, isOfCall));
    }
    return choices[std::ranges::min_element(faults) - faults.begin()];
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

    Pass pass{.name = toIdentifier(stemOf(file)),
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
    return Toy{.passes = {bestChoice(withEachChoiceOfCubes(pass, used), bundle)}};
}

} // namespace lacquer::importing::shadertoy

namespace lacquer::importing {

bool isShadertoyCode(std::string_view bytes) {
    const std::string entry = "mainImage";
    // Line ends matter here, as they end comments and directives.
    const std::string text = replaceAll(replaceAll(bytes, "\r\n", "\n"), "\r", "\n");
    const std::vector<Token> tokens = tokenize(text);
    int conditions = 0;
    bool hasEntry = false;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        if (tokens[at - 1].text == "#") conditions += word.starts_with("if") ? 1 : word == "endif" ? -1 : 0;
        const bool isProcedure = tokens[at - 1].text == "void" && !tokens[at].inDirective;
        if (word == "main" && conditions == 0 && isProcedure) return false;
        hasEntry |= word == entry || (isProcedure && nearestName(word, {&entry, 1}) != nullptr);
    }
    return hasEntry;
}

} // namespace lacquer::importing
