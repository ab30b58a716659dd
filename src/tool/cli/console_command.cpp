#include "cli/command.hpp"
#include "prompt/prompt.hpp"

namespace lacquer::cli {
namespace {

struct ConsoleArguments {
    std::string name;
    std::string command;
    bool follow = false;
    bool list = false;
};

int attach(const ConsoleArguments& arguments) {
    if (arguments.list) {
        if (!arguments.name.empty() || !arguments.command.empty() || arguments.follow)
            refuse("--list attaches to no console, so it takes no NAME, --command or --follow");
        for (const std::string& name : console::listening()) print(name + "\n");
        return exitFine;
    }
    console::Client client(arguments.name);
    if (arguments.command.empty() && !arguments.follow) return console::runPrompt(client);
    const int status = arguments.command.empty() ? exitFine : console::show(client.execute(arguments.command));
    if (arguments.follow) console::followLog(client);
    return status;
}

} // namespace

Command consoleCommand() {
    const auto arguments = std::make_shared<ConsoleArguments>();
    return {.name = "console",
            .summary = "Attach to the debug console of a running program",
            .examples = {"lacquer console", "lacquer console -c \"set bloom.intensity 0.4\"",
                         "lacquer console view-2 --follow"},
            .options = {{"NAME", &arguments->name, "Which console, if several are open"},
                        {"-c,--command", &arguments->command, "Run this one command, and exit with its status", "LINE"},
                        {"--follow", &arguments->follow, "Show the log until the program ends, and read no commands"},
                        {"--list", &arguments->list, "Name the consoles that are open"}},
            .run = [arguments] { return attach(*arguments); }};
}

} // namespace lacquer::cli
