#include "cli/command.hpp"

namespace lacquer::cli {

std::vector<Command> allCommands() {
    std::vector<Command> all;
    all.push_back(renderCommand());

    all.push_back(viewCommand());

    all.push_back(checkCommand());
    all.push_back(planCommand());
    all.push_back(benchCommand());
    all.push_back(listCommand());
    all.push_back(newCommand());

    all.push_back(compareCommand());
    all.push_back(testCommand());

    all.push_back(importCommand());

    all.push_back(consoleCommand());

    all.push_back(completionCommand());
    return all;
}

} // namespace lacquer::cli
