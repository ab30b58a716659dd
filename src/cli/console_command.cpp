#include "cli/command.hpp"
#include "console/prompt/prompt.hpp"

namespace lacquer::cli {
namespace {

struct ConsoleOptions {
    std::string name;
    std::string command;
    bool follow = false;
    bool list = false;
};

int attach(const ConsoleOptions& options) {
    if (options.list) {
        for (const std::string& name : console::listening()) print(name + "\n");
        return exitFine;
    }
    console::Client client(options.name);
    int status = exitFine;
    if (options.command.empty() && !options.follow) return console::runPrompt(client);
    if (!options.command.empty()) status = console::show(client.execute(options.command));
    if (options.follow) console::followLog(client);
    return status;
}

} // namespace

Command consoleCommand() {
    const auto options = std::make_shared<ConsoleOptions>();
    return {.name = "console",
            .summary = "Attach to the debug console of a running program",
            .examples = {"lacquer console", "lacquer console -c \"set bloom.intensity 0.4\"",
                         "lacquer console view-2 --follow"},
            .options = {{"NAME", &options->name, "Which console, if several are open"},
                        {"-c,--command", &options->command, "Run this one command, and exit with its status", "LINE"},
                        {"--follow", &options->follow, "Show the log until the program ends, and read no commands"},
                        {"--list", &options->list, "Name the consoles that are open"}},
            .run = [options] {
                try {
                    return attach(*options);
                } catch (const std::runtime_error& error) {
                    throw Error(Error::Cause::System, error.what());
                }
            }};
}

} // namespace lacquer::cli
