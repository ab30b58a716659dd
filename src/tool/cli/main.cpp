// The only file that knows the argument parser.

#include "cli/command.hpp"
#include "cli/platform.hpp"

#include <lacquer/detail/text.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace lacquer::cli {
namespace {

/// Stores one piece of text in an option's variable, or says what is wrong with it.
struct Reader {
    const Option& option;
    const std::string& text;

    [[noreturn]] void expect(const std::string& what, const std::string& hint = {}) const {
        refuse(split(option.names, ",").back() + " takes " + what + ", not " + quote(text) + hint);
    }

    template <class Number>
    [[nodiscard]] Number number(const std::string& kind) const {
        const double min = std::max<double>(option.min, std::numeric_limits<Number>::lowest());
        const double max = std::min<double>(option.max, std::numeric_limits<Number>::max());
        const std::optional<double> value = parseNumber(text);
        if (value && *value >= min && *value <= max && static_cast<Number>(*value) == *value)
            return static_cast<Number>(*value);
        const Option open{};
        if (option.min == open.min && option.max == open.max) expect(kind);
        expect(kind + " from " + Value(min).toString() +
               (option.max == open.max ? "" : " to " + Value(max).toString()));
    }

    void operator()(bool* value) const { *value = true; }
    void operator()(double* value) const { *value = number<double>("a number"); }
    void operator()(int* value) const { *value = number<int>("a whole number"); }
    void operator()(std::string* value) const {
        if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0)
            expect("one of " + join(option.choices), suggestion(text, option.choices));
        // Most likely a shell variable that is not set, which must not pass for the default.
        if (text.empty()) expect("a value");
        *value = text;
    }
    void operator()(Extent* value) const {
        const std::size_t times = text.find_first_of("xX");
        *value = {parseInteger(text.substr(0, times)).value_or(0),
                  times == text.npos ? 0 : parseInteger(text.substr(times + 1)).value_or(0)};
        if (value->empty() || std::max(value->width, value->height) > limits::side)
            expect("a size such as 1280x720, with sides from 1 to " + std::to_string(limits::side));
    }
    void operator()(std::vector<std::string>* values) const { (*this)(&values->emplace_back()); }
    template <class Number>
    void operator()(std::optional<Number>* value) const {
        (*this)(&value->emplace());
    }
};

void declare(CLI::App& app, const Option& option) {
    if (bool* const* flag = std::get_if<bool*>(&option.value)) {
        app.add_flag_callback(option.names, [on = *flag] { *on = true; }, option.help);
        return;
    }
    const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.value);
    const auto store = [&option, repeats](const CLI::results_t& texts) {
        if (!repeats && std::ranges::adjacent_find(texts, std::not_equal_to{}) != texts.end())
            printDiagnostics({repeatWarning(split(option.names, ",").back())});
        for (const std::string& text : texts) std::visit(Reader{option, text}, option.value);
        return true;
    };
    CLI::Option& added = *app.add_option(option.names, CLI::callback_t(store), option.help);
    added.required(option.required);
    added.type_name(option.choices.empty() ? option.valueName : join(option.choices, "|"));
    if (option.names.starts_with('-'))
        added.multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    else if (repeats)
        added.expected(1, -1)->allow_extra_args();
}

std::string examples(const std::vector<std::string>& lines) {
    return lines.empty() ? "" : "Examples:\n  " + join(lines, "\n  ");
}

/// The parser says only that it did not expect a word. This names the nearest that it would have.
[[noreturn]] void refuseUnknown(const std::string& word, const CLI::App& app) {
    std::vector<std::string> known;
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    const bool option = word.starts_with('-');
    const std::string kind = option ? "unknown option" : known.empty() ? "unexpected argument" : "unknown command";
    for (const CLI::Option* each : app.get_options())
        if (option) known.push_back(each->get_name());
    const std::string name = option ? word.substr(0, word.find('=')) : word;
    const std::string near = suggestion(name, known);
    refuse(kind + " " + quote(name) + (near.empty() ? "; see --help" : near));
}

/// The parser stops at the first fault. This stores the values that it had found by then, but not yet handed over.
void readRemainingOptions(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
        try {
            if (option->count() > 0 && !option->get_callback_run()) option->run_callback();
        } catch (const std::exception&) {
            continue; // Only the first fault is told.
        }
    }
}

int parseAndRun(CLI::App& app, const std::vector<Command>& commands, std::vector<std::string> arguments) {
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        print(text.str());
        return exitFine;
    } catch (const CLI::ParseError& error) {
        const CLI::App& inner = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
        for (const CLI::App* each : {static_cast<const CLI::App*>(&app), &inner})
            if (each->remaining_size() > 0) refuseUnknown(each->remaining().front(), *each);
        refuse(error.what() + std::string("; see --help"));
    }
    for (const Command& command : commands)
        if (app.got_subcommand(command.name)) return command.run();
    std::fputs(app.help().c_str(), stderr);
    return exitCannotRun;
}

int run(std::vector<std::string> arguments) {
    const std::vector<Command> commands = allCommands();
    CLI::App app("Runs, checks and tests OpenGL compositor chains.", "lacquer");
    app.allow_windows_style_options(false)->require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.get_formatter()->label("Positionals", "Arguments");
    app.set_version_flag("--version", "lacquer " + std::string(version()));
    std::vector<std::string> firstExamples;
    for (const Command& command : commands) {
        CLI::App& sub = *app.add_subcommand(command.name, command.summary);
        sub.group("Commands")->footer(examples(command.examples));
        for (const Option& option : command.options) declare(sub, option);
        if (!command.examples.empty()) firstExamples.push_back(command.examples.front());
    }
    app.footer(examples(firstExamples));

    try {
        return parseAndRun(app, commands, std::move(arguments));
    } catch (const std::exception& error) {
        for (const Command& command : commands) {
            if (!command.failed || !app.got_subcommand(command.name)) continue;
            readRemainingOptions(*app.get_subcommand(command.name));
            command.failed(error.what());
        }
        throw;
    }
}

} // namespace
} // namespace lacquer::cli

int main(int count, char** arguments) {
    using namespace lacquer;
    try {
        return cli::run(cli::startProcess(count, arguments));
    } catch (const Error& error) {
        cli::printDiagnostics(error.diagnostics());
        return cli::exitStatus(error);
    } catch (const std::bad_alloc&) {
        std::fputs("error: out of memory\n", stderr);
    } catch (const std::exception& error) {
        cli::printDiagnostics({{.message = error.what()}});
    }
    return cli::exitCannotRun;
}
