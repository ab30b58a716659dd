#include "cli/command.hpp"
#include "scene/scene.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lacquer::cli {
namespace {

/// What the shell offers for one option.
struct Offer {
    std::vector<std::string> flags; ///< With their dashes. Empty for an argument by position.
    std::string help;
    bool takesValue = false;
    bool repeats = false;
    std::vector<std::string> words{};
    bool files = false;
    bool folders = false;
};

Offer offerFor(const Option& option) {
    Offer offer{{},
                option.help,
                !std::holds_alternative<bool*>(option.value),
                std::holds_alternative<std::vector<std::string>*>(option.value),
                option.choices};
    if (option.names.starts_with('-')) offer.flags = split(option.names, ",");
    const Completion kind = option.completion;
    if (kind == Completion::Builtin || kind == Completion::Compositor) offer.words = builtinNames();
    if (kind == Completion::Scene) offer.words = scene::sceneNames();
    offer.files = kind == Completion::File || kind == Completion::Compositor || kind == Completion::Scene;
    offer.folders = kind == Completion::Folder;
    return offer;
}

std::vector<Offer> offersFor(const Command& command) {
    std::vector<Offer> offers{{{"-h", "--help"}, "Show the options and some examples"}};
    for (const Option& option : command.options) offers.push_back(offerFor(option));
    return offers;
}

std::string escape(std::string_view text, std::string_view special) {
    std::string result;
    for (const char letter : text) result.append(special.find(letter) != special.npos ? 1 : 0, '\\') += letter;
    return result;
}

std::string bash(const std::vector<Command>& commands) {
    const auto reply = [](const Offer& offer) {
        return fmt::format("words='{}' kind={}", fmt::join(offer.words, " "),
                           offer.files     ? "-f"
                           : offer.folders ? "-d"
                                           : "");
    };
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += command.name + " ";
        std::string flags;
        std::string byPosition = reply({});
        cases += fmt::format("    {})\n        case $previous in\n", command.name);
        for (const Offer& offer : offersFor(command)) {
            for (const std::string& flag : offer.flags) flags += flag + " ";
            if (offer.flags.empty())
                byPosition = reply(offer);
            else if (offer.takesValue)
                cases += fmt::format("        {}) {} ;;\n", fmt::join(offer.flags, "|"), reply(offer));
        }
        cases += fmt::format("        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n        esac ;;\n",
                             flags, byPosition);
    }
    return fmt::format(R"(_lacquer() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words='' kind='' line
    ((COMP_CWORD == 1)) && words='{}--help --version'
    ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in
{}    esac
    COMPREPLY=()
    while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen ${{kind:+"$kind"}} -W "$words" -- "$current")
}}
complete -o filenames -F _lacquer lacquer
)",
                       names, cases);
}

std::string zsh(const std::vector<Command>& commands) {
    const auto quoted = [](std::string_view text) { return "\"" + escape(text, "\"\\$`") + "\""; };
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += "        " + quoted(command.name + ":" + command.summary) + "\n";
        cases += "    " + command.name + ") _arguments";
        for (const Offer& offer : offersFor(command)) {
            std::string action = offer.files ? "_files" : offer.folders ? "_files -/" : " ";
            if (!offer.words.empty())
                action = fmt::format("{{compadd {}{}}}", fmt::join(offer.words, " "), offer.files ? "; _files" : "");
            const std::string start = offer.repeats ? "*" : "";
            const std::string value = offer.takesValue ? ":value:" + action : "";
            if (offer.flags.empty()) cases += " \\\n        " + quoted(start + value);
            for (const std::string& flag : offer.flags)
                cases += " \\\n        " + quoted(start + flag + "[" + escape(offer.help, "[]\\") + "]" + value);
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef lacquer
_lacquer() {{
    local -a verbs=(
{}    )
    if ((CURRENT == 2)); then
        _describe command verbs
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
{}    esac
}}
if [[ $funcstack[1] == _lacquer ]]; then _lacquer "$@"; else compdef _lacquer lacquer; fi
)",
                       names, cases);
}

std::string fish(const std::vector<Command>& commands) {
    const auto quoted = [](std::string_view text) { return "'" + escape(text, "'\\") + "'"; };
    std::string script = "complete -c lacquer -f\ncomplete -c lacquer -n __fish_use_subcommand -l help -l version\n";
    for (const Command& command : commands) {
        script += fmt::format("complete -c lacquer -n __fish_use_subcommand -a {} -d {}\n", command.name,
                              quoted(command.summary));
        for (const Offer& offer : offersFor(command)) {
            script += fmt::format("complete -c lacquer -n '__fish_seen_subcommand_from {}'", command.name);
            for (const std::string& flag : offer.flags)
                script += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
            if (!offer.flags.empty()) script += " -d " + quoted(offer.help) + (offer.takesValue ? " -r" : "");
            if (!offer.words.empty()) script += fmt::format(" -a '{}'", fmt::join(offer.words, " "));
            if (offer.folders) script += " -a '(__fish_complete_directories)'";
            script += offer.files ? " -F\n" : " -f\n";
        }
    }
    return script;
}

} // namespace

Command completionCommand() {
    const auto shell = std::make_shared<std::string>();
    return {
        .name = "completion",
        .summary = "Print a script that completes lacquer's commands in a shell",
        .examples = {"source <(lacquer completion bash)", "lacquer completion zsh > ~/.zfunc/_lacquer",
                     "lacquer completion fish > ~/.config/fish/completions/lacquer.fish"},
        .options = {{.names = "SHELL",
                     .value = shell.get(),
                     .help = "Which shell",
                     .required = true,
                     .choices = {"bash", "zsh", "fish"}}},
        .run =
            [shell] {
                print((*shell == "bash" ? bash : *shell == "zsh" ? zsh : fish)(allCommands()));
                return exitFine;
            },
    };
}

} // namespace lacquer::cli
