#pragma once

#include <lacquer/console.hpp>

namespace lacquer::console {

/// Prints the reply, to standard error if it is a failure, and returns its status.
int show(const Reply& reply);

/// Shows the program's log until it ends.
void followLog(Client& client);

/// Shows the log as it comes, and runs each line of standard input. Returns the last line's status at the end of the
/// input. If the program ends first, so does this process.
[[nodiscard]] int runPrompt(Client& client);

} // namespace lacquer::console
