#include "cli/command.hpp"

namespace lacquer::cli {

std::vector<Command> allCommands() {
    return {renderCommand(), viewCommand(),    checkCommand(), planCommand(),   benchCommand(),   listCommand(),
            newCommand(),    compareCommand(), testCommand(),  importCommand(), consoleCommand(), completionCommand()};
}

} // namespace lacquer::cli
