#pragma once

// All that the commands ask of the operating system.

#include <cstdio>
#include <string>
#include <vector>

namespace lacquer::cli {

/// Makes the standard streams carry bytes unchanged, and makes a closed pipe or a full quota fail the write instead
/// of ending the process. Gives the arguments after the program's name, in UTF-8.
[[nodiscard]] std::vector<std::string> startProcess(int count, char** arguments);

[[nodiscard]] bool isTerminal(std::FILE* stream);

/// Empty for no cache.
[[nodiscard]] std::string cacheFolder();

} // namespace lacquer::cli
