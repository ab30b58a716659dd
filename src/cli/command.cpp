#include "cli/command.hpp"

#include "cli/platform.hpp"

#include <cerrno>
#include <cstdio>

namespace lacquer::cli {

void print(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        throw Error(Error::Cause::System, "cannot write to standard output: " + std::generic_category().message(errno));
}

void printDiagnostics(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) std::fputs((diagnostic.text() + "\n").c_str(), stderr);
}

RendererDesc rendererDesc() { return stage::rendererDesc(cacheFolder()); }

} // namespace lacquer::cli
